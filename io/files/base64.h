// Bytes as text, for JSON and pages.
#pragma once

#include <span>
#include <string>

namespace vatbake::io {

[[nodiscard]] std::string base64_of(std::span<const std::byte> bytes);

/// Of the array's memory.
template <class Array>
[[nodiscard]] std::string base64(const Array& array) {
  return base64_of(std::as_bytes(std::span(array)));
}

}  // namespace vatbake::io
