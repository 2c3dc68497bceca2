#include "sim/rigid/collapse.h"

#include <algorithm>

namespace vatbake::sim {
namespace {

// In one step, as shares of the typical piece's size.
constexpr double most_sag = 0.002;    // from rest, under gravity
constexpr double most_travel = 0.25;  // at the speed of the longest fall

constexpr double longest_step = 1.0 / 60;  // s
constexpr double shortest_step = 1.0 / 2000;

/// The first step that starts at or after `time`.
long step_at(double time, double step_seconds) {
  return std::lround(std::ceil(std::max(time, 0.0) / step_seconds - 1e-6));
}

void release_and_kick(const Collapse& collapse, long step, double step_seconds, World& world) {
  for (size_t i = 0; i < collapse.bodies.size(); ++i) {
    if (!collapse.releases[i]) continue;
    const Kick& kick = collapse.kicks[i];
    const long age = step - step_at(*collapse.releases[i], step_seconds);
    const long kick_steps = std::max(step_at(kick.duration, step_seconds), 1L);
    const double share = 1.0 / static_cast<double>(kick_steps);
    if (age == 0) world.release(i);
    if (age >= 0 && age < kick_steps)
      world.add_velocity(i, kick.velocity * share, kick.spin * share);
  }
}

}  // namespace

int substeps_for(const Collapse& collapse) {
  if (collapse.physics.substeps) return *collapse.physics.substeps;
  const double size = typical_size(collapse.bodies);
  const double gravity = std::max(collapse.physics.gravity_scale * earth_gravity, 1e-9);
  const Box3 model = bounds_of(collapse.bodies);
  const double drop =
      std::max(collapse.floor ? model.max.y - collapse.floor->bottom.y : 0, model.size().y);
  const double duration = static_cast<double>(collapse.frames) / collapse.fps;
  const double speed = std::min(std::sqrt(2 * gravity * drop), gravity * duration);
  const double step = std::min(std::sqrt(most_sag * size / gravity), most_travel * size / speed);
  return static_cast<int>(step_at(1 / collapse.fps, std::clamp(step, shortest_step, longest_step)));
}

Motion simulate(const Collapse& collapse, const Progress& progress) {
  progress("simulate", 0);
  const int substeps = substeps_for(collapse);
  const double step_seconds = 1 / (collapse.fps * substeps);
  World world(collapse.bodies, collapse.floor, collapse.physics, step_seconds);

  Motion motion{collapse.fps, collapse.frames};
  for (const Body& body : collapse.bodies) motion.pivots.push_back(body.mass.center);
  motion.placements.resize(motion.frames * motion.pivots.size());
  long step = 0;
  for (size_t frame = 1; frame < motion.frames; ++frame) {
    for (int substep = 0; substep < substeps; ++substep) {
      release_and_kick(collapse, step++, step_seconds, world);
      world.step();
    }
    for (size_t i = 0; i < motion.pivots.size(); ++i) motion.at(i, frame) = world.placement(i);
    progress("simulate", static_cast<double>(frame + 1) / static_cast<double>(motion.frames));
  }
  return motion;
}

}  // namespace vatbake::sim
