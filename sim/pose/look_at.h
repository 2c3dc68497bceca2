// The node that turns bones toward a target.
#pragma once

#include "sim/pose/node.h"

namespace vatbake::sim {

struct LookAt {
  static constexpr NodeTraits traits{"look_at"};

  std::vector<std::string> bones;
  Signal target = constant(Vec3(0));
  std::optional<Vec3> axis;  // in the bone's axes; by default along the bone
  double limit = pi;         // rad, from the incoming pose
};

[[nodiscard]] Settings settings_of(LookAt& node);
void apply(const LookAt& node, const Scope& scope);

}  // namespace vatbake::sim
