// The sizes past which input is refused, before memory is spent on it.
#pragma once

#include <cstdint>
#include <string_view>

#include "sim/core/error.h"

namespace vatbake {

struct Limit {
  uint64_t most;
  std::string_view of;
  std::string_view fix;
};

inline constexpr Limit piece_limit{100'000, "pieces", "Join pieces, or bake the model in parts"};
inline constexpr Limit vertex_limit{1 << 20, "distinct vertices",
                                    "Reduce the mesh, or pack it in bone mode"};
inline constexpr Limit frame_limit{16'384, "frames", "Lower frames or fps"};
inline constexpr Limit triangle_limit{20'000'000, "triangles", "Reduce the mesh"};
inline constexpr Limit file_limit{uint64_t{2} << 30, "bytes", "Export the model in parts"};
inline constexpr Limit texel_limit{16'384, "texels a side",
                                   "Use fewer frames or pieces, or raise texture.max_width"};
inline constexpr Limit depth_limit{1'000, "levels of nodes", "Flatten the hierarchy"};

inline void enforce(const Limit& limit, uint64_t count, Fault fault = Fault::input) {
  if (count > limit.most) {
    throw Error(fault, "{} {} is over the limit of {}. {}.", count, limit.of, limit.most,
                limit.fix);
  }
}

}  // namespace vatbake
