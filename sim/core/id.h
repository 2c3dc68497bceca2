// An index that says what it counts, and that may stand for nothing.
#pragma once

#include <cstdint>

namespace vatbake {

/// `Tag` only keeps ids of different things apart. A default id is none.
template <class Tag>
struct Id {
  static constexpr uint32_t none = ~uint32_t{0};

  uint32_t index = none;

  constexpr Id() = default;
  constexpr explicit Id(uint64_t at) : index(static_cast<uint32_t>(at)) {}

  constexpr explicit operator bool() const { return index != none; }
  constexpr bool operator==(const Id&) const = default;
};

}  // namespace vatbake
