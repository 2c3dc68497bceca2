// Decides which clips are baked, how long each is, and in which order.
#pragma once

#include "bake/bones/job.h"

namespace vatbake::bake {

struct ClipPlan {
  Clip source;
  double duration = 0;  // s
  double fps = 30;
  bool loops = false;
  bool is_new = false;
  std::string base;                     // the new clip that becomes `source`, once it is baked
  std::string grid;                     // the name of the grid that this clip is a point of
  std::map<std::string, double> point;  // the parameters that the grid fixes
  bool lasts_one_cycle = false;         // of its blend, in place of `duration`

  /// Whether a list of clips names this one, or its grid.
  [[nodiscard]] bool is_among(std::span<const std::string> patterns) const;
};

[[nodiscard]] std::vector<ClipPlan> plan_clips(const Graph& graph, const sim::Rig& rig,
                                               const std::optional<double>& max_memory,
                                               Notes& notes);

/// The plans' indices, in rounds. A clip comes in a later round than the new clips that it samples.
[[nodiscard]] std::vector<std::vector<size_t>> baking_rounds(const Graph& graph,
                                                             std::span<const ClipPlan> plans);

}  // namespace vatbake::bake
