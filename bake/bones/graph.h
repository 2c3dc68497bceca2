// Runs a job's nodes over one clip.
#pragma once

#include "bake/bones/job.h"
#include "bake/format/skeletal.h"
#include "sim/pose/rig.h"

namespace vatbake::bake {

struct ClipPlan {
  Clip source;
  double duration = 0;  // s
  double fps = 30;
  bool loops = false;
  bool is_new = false;
};

struct BakedClip {
  Clip clip;
  Clip before;  // without the simulated nodes; the source clip if no node is simulated
  ClipRecord record;
  Notes notes;
  std::vector<sim::Guide> guides;  // those that depend on the clip
};

[[nodiscard]] BakedClip bake_clip(const Graph& graph, const sim::Rig& rig, const ClipPlan& plan,
                                  uint64_t seed);

/// The boxes, limits and colliders of the job's dynamics.
[[nodiscard]] std::vector<sim::Guide> guides_of(const Graph& graph, const sim::Rig& rig);

}  // namespace vatbake::bake
