// The texels and flags of SideFX Labs' VAT 3.0, rigid mode. See docs/reference/sidefx.md.
#pragma once

#include <string_view>

#include "sim/geometry/math.h"

namespace vatbake::bake::sidefx {

enum class Target { right_handed, unity, unreal };

inline constexpr size_t max_width = 1024;
inline constexpr std::array<std::string_view, 3> axis_systems{
    "Right-Handed Y-Up", "Left-Handed Y-Up", "Left-Handed Z-Up"};

/// Of one piece in one frame, in our own space.
struct Pose {
  Vec3 pivot{0};  // where it is now
  Quat rotation;
  double scale = 1;  // as a share of the largest
};

struct Texels {
  Vec4f position;
  Vec4f rotation;
};

/// What the last digits of the mesh's bounds say.
struct Flags {
  size_t rows = 1;  // a frame
  double max_scale = 1;
  bool is_hdr = true;
  Vec2 used{1};  // the shares of the textures' width and height that are not padding
};

[[nodiscard]] Texels encode_pose(const Pose& pose, const Quat& next, Target target);

/// The quaternion's largest component is positive.
[[nodiscard]] Pose decode_pose(const Texels& texels, Target target);

/// What the rotation's alpha holds, for two quaternions whose largest components are positive.
[[nodiscard]] double turns_between(const Quat& now, const Quat& next);

[[nodiscard]] Box3 flagged_bounds(const Box3& bounds, const Flags& flags);

/// In the target's axes and units, as the data file states them.
[[nodiscard]] Box3 engine_bounds(const Box3& bounds, Target target);

[[nodiscard]] Flags flags_of(const Box3& bounds);

}  // namespace vatbake::bake::sidefx
