#include "sim/cloth/puppet.h"

namespace vatbake::sim {

Puppet::Puppet(const Garment& garment, const Shot& shot) : garment_(garment), shot_(shot) {
  for (const Mat4& world : world_transforms(garment.model)) from_rest_.push_back(world.inverse());
  const Vec3 middle = bounds_of(garment.sheet.points).center();
  travel_ = middle * motions_in_clip(duration_of(*shot.clip))[garment.anchor] -
            middle * motions_in_clip(0)[garment.anchor];
}

std::vector<Mat4> Puppet::motions_of(std::vector<Mat4> world) const {
  for (size_t i = 0; i < world.size(); ++i) world[i] = from_rest_[i] * world[i];
  return world;
}

std::vector<Mat4> Puppet::motions_in_clip(double time) const {
  return motions_of(world_transforms(garment_.model, *shot_.clip, time));
}

double Puppet::clip_time(double time) const {
  if (!shot_.loops) return std::max(time, 0.0);
  return std::max(time - std::floor(time / shot_.period() + 1e-9) * shot_.period(), 0.0);
}

std::vector<Mat4> Puppet::motions(double time) const {
  std::vector<Mat4> motions = motions_in_clip(clip_time(time));
  if (!shot_.loops || travel_ == Vec3(0)) return motions;
  const Mat4 cycles = compose(travel_ * std::round((time - clip_time(time)) / shot_.period()));
  for (Mat4& motion : motions) motion *= cycles;
  return motions;
}

std::vector<Mat4> Puppet::motions_toward(double time, double share) const {
  const Pose rest = rest_pose(garment_.model);
  Pose pose = rest;
  sample(*shot_.clip, clip_time(time), pose);
  std::vector<Mat4> world;
  for (size_t i = 0; i < pose.size(); ++i) {
    const Mat4 local = mix(rest[i], pose[i], share).matrix();
    const std::optional<size_t>& parent = garment_.model.nodes[i].parent;
    world.push_back(parent ? local * world[*parent] : local);
  }
  std::vector<Mat4> partial = motions_of(std::move(world));
  const Mat4 carry = partial[garment_.anchor].inverse() * motions(time)[garment_.anchor];
  for (Mat4& motion : partial) motion *= carry;
  return partial;
}

double Puppet::loop_gap() const {
  const std::vector<Mat4> first = motions_in_clip(0);
  const std::vector<Mat4> last = motions_in_clip(duration_of(*shot_.clip));
  double gap = 0;
  for (size_t i = 0; i < garment_.movers.size(); ++i) {
    if (!garment_.sheet.is_pinned[i]) continue;
    const auto at = [&](std::span<const Mat4> pose) {
      return moved(garment_.sheet.points[i], garment_.movers[i], pose);
    };
    gap = std::max(gap, (at(last) - at(first) - travel_).length());
  }
  return gap;
}

}  // namespace vatbake::sim
