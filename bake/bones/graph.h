// Runs a job's nodes over one clip.
#pragma once

#include "bake/bones/plans.h"
#include "bake/format/skeletal.h"

namespace vatbake::bake {

struct BakedClip {
  Clip clip;
  Clip before;  // without the simulated nodes; the source clip if no node is simulated
  ClipRecord record;
  Notes notes;
  std::vector<sim::Guide> guides;  // those that depend on the clip
  bool has_seam = false;           // it is to loop, but its incoming animation does not
};

[[nodiscard]] BakedClip bake_clip(const Graph& graph, const sim::Rig& rig, ClipPlan plan,
                                  uint64_t seed);

/// The boxes, limits and colliders of the job's dynamics.
[[nodiscard]] std::vector<sim::Guide> guides_of(const Graph& graph, const sim::Rig& rig);

}  // namespace vatbake::bake
