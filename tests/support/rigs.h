// Small rigs, and a way to run nodes on them.
#pragma once

#include <fmt/core.h>

#include "samples/figure.h"
#include "sim/bones/dynamics.h"
#include "tests/support/scenes.h"

namespace vatbake::test {

/// "base" at the origin, with "link_1" and on hanging from it, each `step` from the last.
[[nodiscard]] inline samples::Figure strand(int links, const Vec3& step) {
  samples::Figure figure(plain_palette().materials);
  figure.bone("base", "", Vec3(0));
  std::vector<Vec3> points;
  for (int i = 0; i <= links; ++i) points.push_back(step * i);
  figure.chain("link", "", "base", points, Vec2(0.1 * step.length()), 0);
  return figure;
}

/// Where a bone is in the model's space, at a time of a clip.
[[nodiscard]] inline Transform pose_of(const sim::Rig& rig, const std::string& clip,
                                       const std::string& bone, double time) {
  Pose pose = rig.rest;
  sample(find_clip(rig, clip), time, pose);
  return world_pose(rig, pose)[find_bone(rig, bone)];
}

/// One clip of a model as a take, for nodes to work on.
struct PoseFixture {
  Model model;
  sim::Rig rig;
  sim::Take take;
  sim::Parameters parameters;

  PoseFixture(Model its_model, double duration, const std::string& clip = "",
              double rate = sim::simulation_rate)
      : model(std::move(its_model)),
        rig(sim::rig_of(model)),
        take(take_of(rig, clip.empty() ? Clip() : find_clip(rig, clip), duration, rate, true)) {}
  PoseFixture(const PoseFixture&) = delete;
  PoseFixture& operator=(const PoseFixture&) = delete;

  [[nodiscard]] sim::Scope scope(double alpha = 1, bool mirrored = false) {
    return {rig, take, parameters, 1, mirrored, std::vector(take.ticks, alpha)};
  }
  [[nodiscard]] Transform world(const std::string& bone, size_t tick) const {
    return take.world(find_bone(rig, bone), tick);
  }
  [[nodiscard]] Transform local(const std::string& bone, size_t tick) const {
    return take.local(find_bone(rig, bone), tick);
  }
  [[nodiscard]] Vec3 at(const std::string& bone, size_t tick) const {
    return world(bone, tick).move;
  }
  [[nodiscard]] size_t last() const { return take.ticks - 1; }
};

}  // namespace vatbake::test
