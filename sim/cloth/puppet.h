// Moves the model's nodes through one clip, and through the time before it in which cloth settles.
#pragma once

#include "sim/cloth/garment.h"

namespace vatbake::sim {

/// One clip as it is to be baked.
struct Shot {
  const Clip* clip = nullptr;
  size_t frames = 0;  // a loop's end is not one of them, as it repeats the first
  double step = 0;    // s between frames
  bool loops = false;

  [[nodiscard]] double period() const { return loops ? step * static_cast<double>(frames) : 0; }
};

class Puppet {
 public:
  /// The garment and the clip must outlive it.
  Puppet(const Garment& garment, const Shot& shot);

  /// What takes each node from rest to where it is at that time. Before the clip, a loop repeats
  /// and any other clip holds its first pose.
  [[nodiscard]] std::vector<Mat4> motions(double time) const;

  /// The same with only `share` of that pose, and the rest of the rest pose. The cloth's anchor is
  /// in its place throughout, so that the cloth is not swept across the scene.
  [[nodiscard]] std::vector<Mat4> motions_toward(double time, double share) const;

  /// How far the cloth's anchor goes from the clip's start to its end.
  [[nodiscard]] const Vec3& travel() const { return travel_; }

  /// How far any pin is from its start at the clip's end, less the travel, in metres.
  [[nodiscard]] double loop_gap() const;

  /// The time within the clip.
  [[nodiscard]] double clip_time(double time) const;

 private:
  [[nodiscard]] std::vector<Mat4> motions_of(std::vector<Mat4> world) const;
  [[nodiscard]] std::vector<Mat4> motions_in_clip(double time) const;

  const Garment& garment_;
  Shot shot_;
  std::vector<Mat4> from_rest_;
  Vec3 travel_{0};
};

}  // namespace vatbake::sim
