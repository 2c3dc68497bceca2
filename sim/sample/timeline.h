// Which moment of which clip each frame of a bake shows.
#pragma once

#include "sim/scene/model.h"
#include "sim/scene/motion.h"

namespace vatbake::sim {

struct Moment {
  const Clip* clip = nullptr;
  double time = 0;  // s
};

struct Timeline {
  double fps = 30;
  std::vector<Moment> moments;
  std::vector<ClipRange> clips;
};

/// Adds the stretch from `start` to `end` seconds. The clip must outlive the timeline. A loop that
/// is not a whole number of frames long is stretched to one, and any other clip holds its end.
void add_clip(Timeline& timeline, const Clip& clip, double start, double end, bool loops);

/// Whether it moves, and ends as it starts.
[[nodiscard]] bool is_cyclic(const Clip& clip, double start, double end, double model_size);

/// Whether there are several clips, and no two move the same node, as when each object has one.
[[nodiscard]] bool are_parts_of_one(std::span<const Clip> clips);

}  // namespace vatbake::sim
