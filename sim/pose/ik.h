// Two-bone IK, and the node that applies it.
#pragma once

#include "sim/pose/node.h"

namespace vatbake::sim {

struct Limb {
  size_t upper = 0;
  size_t lower = 0;
  size_t end = 0;
  Vec3 hinge;  // the axis to bend about if the limb is straight, in the upper bone's axes
  double length = 0;
  bool is_detached = false;  // the end is not below the lower bone, so it must be moved with it
};

[[nodiscard]] Limb limb_through(size_t upper, size_t lower, size_t end, const Rig& rig);

/// Where a limb's end is, in metres in its lower bone's axes.
[[nodiscard]] Vec3 end_on_lower(const Limb& limb, const Take& take, size_t tick);

/// Puts a detached end back at that place. Any other end is there already.
void attach_end(const Limb& limb, const Vec3& place, Take& take, size_t tick);

/// How far a hip may rise with the foot still in reach. Negative if the hip must come down.
[[nodiscard]] inline double headroom_of(const Vec3& hip, const Vec3& foot, double reach) {
  const double across = ((foot - hip) * Vec3(1, 0, 1)).length2();
  return foot.y + std::sqrt(std::max(reach * reach - across, 0.0)) - hip.y;
}

/// The two bones above `end`, or those that carry the detached part that it is in. Fails if there
/// are not two.
[[nodiscard]] Limb limb_of(size_t end, const Rig& rig);

/// Bends the limb in one tick, so that its end is at `target` with the world turn `end_turn`.
void reach(const Limb& limb, const Vec3& target, const std::optional<Vec3>& pole, double softness,
           const Quat& end_turn, const Scope& scope, size_t tick);

struct TwoBoneIk {
  static constexpr NodeTraits traits{"ik"};

  std::string bone;  // the hand or foot; its parent and grandparent bend
  Signal target = constant(Vec3(0));
  std::optional<Signal> pole;  // where the knee points; by default as in the incoming pose
  double softness = 0.002;     // the share of its length over which it eases into full reach
};

void apply(const TwoBoneIk& node, const Scope& scope);

[[nodiscard]] Settings settings_of(TwoBoneIk& node);

}  // namespace vatbake::sim
