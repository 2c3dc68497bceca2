// The node that moves, turns or scales bones directly.
#pragma once

#include "sim/pose/node.h"

namespace vatbake::sim {

struct ModifyBone {
  static constexpr NodeTraits traits{"modify"};

  std::vector<std::string> bones;
  Signal move = constant(Vec3(0));    // m
  Signal rotate = constant(Vec3(0));  // degrees about X, then Y, then Z
  Signal scale = constant(Vec3(1));
  bool in_model_axes = false;
  bool from_rest = false;  // starts from the rest pose, instead of the incoming pose
};

[[nodiscard]] Settings settings_of(ModifyBone& node);
void apply(const ModifyBone& node, const Scope& scope);

}  // namespace vatbake::sim
