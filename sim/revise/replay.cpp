#include "sim/revise/replay.h"

#include "sim/core/assert.h"
#include "sim/core/parallel.h"
#include "sim/geometry/transform.h"

namespace vatbake::sim {
namespace {

constexpr double replay_rate = 240;    // steps a second; one piece costs so little
constexpr double digging_in = 15;      // 1/s, the rate at which level speed and spin are lost
constexpr double stopping_time = 0.3;  // s, at the end of a clip that ends still

}  // namespace

RunUp run_up_of(PiecePath script, double fps) {
  VATBAKE_ASSERT(!script.empty());
  const Placement to = script.back();
  const Placement from = script[std::max<size_t>(script.size(), 2) - 2];
  return {std::move(script), Vec3(to.offset - from.offset) * fps,
          turn_vector(Quat(to.rotation) * ~Quat(from.rotation)) * fps};
}

Replay::Replay(const Building& building, ReplayWorld setting)
    : building_(building),
      setting_(std::move(setting)),
      substeps_(static_cast<int>(std::ceil(replay_rate / setting_.fps))),
      world_(building.bodies, building.substances, setting_.ground, setting_.physics,
             1 / (setting_.fps * substeps_)),
      is_driven_(building.bodies.size()) {
  for (size_t i = 0; i < building.bodies.size(); ++i) world_.park(BodyId(i));
  for (const MovingCollider& collider : building.colliders)
    colliders_.push_back(world_.add(collider.body, {}));
}

void Replay::drive_colliders(double from, double to) {
  for (size_t i = 0; i < colliders_.size(); ++i) {
    const Motion& motion = building_.colliders[i].motion;
    world_.drive(colliders_[i], placement_at(motion, 0, from), placement_at(motion, 0, to));
  }
}

/// From the frame before to this one. Only what is near is in play.
void Replay::step_frame(size_t piece, size_t frame, const Paths& paths, double braking) {
  const BodyId body(piece);
  const Vec3 center = paths.center(piece, world_.placement(body));
  const double reach =
      1.5 * paths.radius(piece) + 2 * world_.velocity(body).length() / setting_.fps;
  std::vector<size_t> driven;
  for (size_t i = 0; i < is_driven_.size(); ++i) {
    const PiecePath& track = paths.track(i);
    const double travel = (track[frame].offset - track[frame - 1].offset).length();
    const bool is_near =
        i != piece && paths.is_solid(i, frame) &&
        (paths.center(i, track[frame]) - center).length() < reach + paths.radius(i) + 2 * travel;
    if (is_near) driven.push_back(i);
    if (is_driven_[i] && !is_near) world_.park(BodyId(i));
    is_driven_[i] = is_near;
  }
  const double kept = std::exp(-braking / (setting_.fps * substeps_));
  for (int step = 0; step < substeps_; ++step) {
    const double from = static_cast<double>(step) / substeps_;
    const double to = static_cast<double>(step + 1) / substeps_;
    for (const size_t i : driven) {
      const PiecePath& track = paths.track(i);
      world_.drive(BodyId(i), mixed(track[frame - 1], track[frame], from),
                   mixed(track[frame - 1], track[frame], to));
    }
    drive_colliders(static_cast<double>(frame - 1) + from, static_cast<double>(frame - 1) + to);
    if (braking > 0 && world_.velocity(body) != Vec3(0))
      world_.set_velocity(body, world_.velocity(body) * Vec3(kept, 1, kept),
                          world_.spin(body) * std::sqrt(kept));
    world_.step(std::nullopt);
  }
}

PiecePath Replay::fly(size_t piece, const RunUp& run_up, const Paths& paths) {
  stop_if_cancelled();
  const BodyId body(piece);
  world_.place(body, run_up.script.back());
  world_.release(body);
  world_.set_velocity(body, run_up.velocity, run_up.spin);
  PiecePath track = run_up.script;
  for (const ClipRange& clip : setting_.clips) {
    const size_t end = clip.first + clip.frames;
    for (size_t frame = track.size(); frame < end; ++frame) {
      const double left = static_cast<double>(end - 1 - frame) / setting_.fps;
      const bool brakes = frame >= run_up.brakes_from.value_or(end) ||
                          (setting_.ends_still && left < stopping_time);
      if (frame > clip.first) step_frame(piece, frame, paths, brakes ? digging_in : 0);
      track.push_back(frame > clip.first ? world_.placement(body) : track.back());
    }
  }

  // Two empty steps make the world forget this flight's contacts.
  world_.park(body);
  for (size_t i = 0; i < is_driven_.size(); ++i) {
    if (is_driven_[i]) world_.park(BodyId(i));
  }
  is_driven_.assign(is_driven_.size(), false);
  for (int i = 0; i < 2; ++i) world_.step(std::nullopt);
  return track;
}

}  // namespace vatbake::sim
