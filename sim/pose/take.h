// One clip as a pose at every tick. Each node of the graph works on the whole of it in turn, so a
// node can look ahead, and can repeat a loop as often as it alone needs.
#pragma once

#include "sim/pose/rig.h"

namespace vatbake::sim {

struct Take {
  const Rig* rig = nullptr;
  std::string name;
  double duration = 0;                         // s
  size_t ticks = 1;                            // evenly spaced, from the start to the end
  bool loops = false;                          // then the last tick is the first again
  std::vector<std::vector<Transform>> locals;  // by bone, then by tick; just one for a still bone

  [[nodiscard]] double step() const {
    return ticks > 1 ? duration / static_cast<double>(ticks - 1) : 0;
  }
  [[nodiscard]] double time_of(size_t tick) const { return static_cast<double>(tick) * step(); }
  [[nodiscard]] size_t tick_at(double time) const {
    return ticks > 1 ? std::min(static_cast<size_t>(std::lround(time / step())), ticks - 1) : 0;
  }

  [[nodiscard]] const Transform& local(size_t bone, size_t tick) const {
    return locals[bone][locals[bone].size() > 1 ? tick : 0];
  }
  [[nodiscard]] Transform local_at(size_t bone, double time) const;
  [[nodiscard]] Transform world(std::optional<size_t> bone, size_t tick) const;
  [[nodiscard]] Pose pose(size_t tick) const;

  /// Moves `alpha` of the way there.
  void set_local(size_t bone, size_t tick, const Transform& to, double alpha = 1);
  void set_world(size_t bone, size_t tick, const Transform& to, double alpha = 1);
  /// Moves a bone by a vector of the model's space.
  void shift(size_t bone, size_t tick, const Vec3& by);
  void set_pose(size_t tick, const Pose& to, double alpha = 1);
};

/// At least `rate` ticks a second. A clip shorter than `duration` repeats if `repeats`, or else
/// holds.
[[nodiscard]] Take take_of(const Rig& rig, const Clip& clip, double duration, double rate,
                           bool repeats = false);

/// The root if it moves, and otherwise the hips.
[[nodiscard]] size_t travelling_bone(const Take& take);

[[nodiscard]] Pose world_pose(const Rig& rig, Pose pose);

/// `source`, with each property that `after` has changed from `before` keyed at `times` instead.
[[nodiscard]] Clip with_changes(Clip source, const Take& before, const Take& after,
                                std::span<const double> times);

/// All of a take that differs from rest, keyed at `times`, with the morphs of `base` repeated to
/// fit.
[[nodiscard]] Clip keyed_anew(const Clip& base, const Take& take, std::span<const double> times);

}  // namespace vatbake::sim
