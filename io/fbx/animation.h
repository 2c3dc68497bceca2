// Clips as FBX animation stacks.
#pragma once

#include "io/fbx/document.h"
#include "sim/scene/model.h"

namespace vatbake::io::fbx {

struct Targets {
  std::vector<Id> nodes;                // `scene_root` for one that has no object, or must not move
  std::vector<std::vector<Id>> morphs;  // each node's channels
};

/// In degrees about X, then Y, then Z. Of the angles that give this turn, the nearest to `near`.
[[nodiscard]] Vec3 euler_degrees(const Quat& turn, const Vec3& near = Vec3(0));

/// FBX mixes angles and not quaternions, so whatever moves is keyed in every frame.
void add_clips(Document& document, const Model& model, const Targets& targets, double fps);

}  // namespace vatbake::io::fbx
