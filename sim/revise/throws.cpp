#include "sim/revise/throws.h"

#include "sim/core/assert.h"
#include "sim/geometry/sampling.h"

namespace vatbake::sim {
namespace {

constexpr double shove_share = 0.25;  // of a flight's time
constexpr double fewest_frames = 4;   // of a flight

}  // namespace

RunUp nudged(RunUp run_up, double size, double gravity, Random& random) {
  const double speed = std::max(run_up.velocity.length(), std::sqrt(gravity * size));
  const double bearing = random.uniform(0, 2 * pi);
  run_up.velocity +=
      Vec3(std::cos(bearing), 0, std::sin(bearing)) * (speed * random.uniform(0.1, 0.25));
  run_up.spin += random_direction(random) * (0.4 * speed / size);
  return run_up;
}

RunUp aimed(RunUp run_up, const ThrowAim& aim, double gravity, double fps) {
  VATBAKE_ASSERT(gravity > 0);
  const Placement start = run_up.script.back();
  const size_t first = run_up.script.size() - 1;
  const Vec3 way = aim.offset - Vec3(start.offset);
  const double rise = run_up.velocity.y;
  const double falling =
      (rise + std::sqrt(std::max(rise * rise - 2 * gravity * way.y, 0.0))) / gravity;
  // The throw that takes the least speed is in the air for √(2 · distance / g).
  const double thrown = std::sqrt(2 * way.length() / gravity);
  const double available = static_cast<double>(aim.latest) - static_cast<double>(first);
  const double seconds = std::max(
      std::min(aim.loft * std::max(falling, 0.8 * thrown), available / fps), fewest_frames / fps);

  const auto fall = [&](double time) {
    return run_up.velocity * time - Vec3(0, gravity * time * time / 2, 0);
  };
  const double frames = std::max(std::min(std::round(shove_share * seconds * fps), available), 0.0);
  const double shove_time = frames / fps;
  const Vec3 shove = (way - fall(seconds)) / (seconds - shove_time / 2);  // m/s, in all
  for (size_t frame = 1; static_cast<double>(frame) <= frames; ++frame) {
    const double time = static_cast<double>(frame) / fps;
    run_up.script.push_back(
        {Vec3f(Vec3(start.offset) + fall(time) + shove * (time * time / (2 * shove_time))), 1,
         axis_angle(run_up.spin, run_up.spin.length() * time) * Quat(start.rotation)});
  }
  run_up.velocity += shove - Vec3(0, gravity * shove_time, 0);
  run_up.brakes_from = first + static_cast<size_t>(std::lround(seconds * fps));
  return run_up;
}

}  // namespace vatbake::sim
