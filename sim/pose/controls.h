// The nodes that pose a bone directly.
#pragma once

#include "sim/pose/scope.h"

namespace vatbake::sim {

/// In a bone's own axes, and from rest. Jobs give these in metres, degrees and factors.
enum class BoneChannel {
  move_x,
  move_y,
  move_z,
  rotate_x,
  rotate_y,
  rotate_z,
  scale_x,
  scale_y,
  scale_z
};

struct DrivenBone {
  std::string source;
  BoneChannel source_channel = BoneChannel::rotate_x;
  std::vector<std::string> bones;
  std::optional<BoneChannel> channel;  // by default the source's
  Curve curve;                         // from the source's value; two keys make a range map
  double factor = 1;
  bool replaces = false;  // the channel's incoming value, and does not add to it
};

struct LookAt {
  std::vector<std::string> bones;
  Signal target = constant(Vec3(0));
  std::optional<Vec3> axis;  // the bone's own that is to point there; by default along it
  double limit = pi;         // rad, from the incoming pose
};

struct ModifyBone {
  std::vector<std::string> bones;
  Signal move = constant(Vec3(0));    // m
  Signal rotate = constant(Vec3(0));  // degrees about X, then Y, then Z
  Signal scale = constant(Vec3(1));
  bool in_model_axes = false;
  bool from_rest = false;  // and not from the incoming pose
};

void apply(const DrivenBone& node, const Scope& scope);
void apply(const LookAt& node, const Scope& scope);
void apply(const ModifyBone& node, const Scope& scope);

}  // namespace vatbake::sim
