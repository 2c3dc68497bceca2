// Clips as FBX animation stacks.
#pragma once

#include "io/fbx/document.h"
#include "io/fbx/euler.h"
#include "sim/scene/model.h"

namespace vatbake::io::fbx {

struct Targets {
  std::vector<Id> nodes;                // `scene_root` for one that has no object, or must not move
  std::vector<std::vector<Id>> morphs;  // each node's channels
};

/// Writes curves into one animation layer, all with keys at the same times.
struct LayerWriter {
  Document& document;
  Id id;
  std::vector<int64_t> ticks;

  /// `curves` are those of X, Y and Z, or the one of a number.
  void animate(Id target, const std::string& property, const std::string& name,
               std::vector<std::vector<float>> curves);
};

[[nodiscard]] std::vector<int64_t> ticks_of(std::span<const double> times, double start = 0);

/// Adds a stack with one layer.
[[nodiscard]] LayerWriter add_stack(Document& document, const Clip& clip,
                                    std::span<const double> times);

/// FBX mixes angles and not quaternions, so whatever moves is keyed in every frame.
void add_clips(Document& document, const Model& model, const Targets& targets, double fps);

}  // namespace vatbake::io::fbx
