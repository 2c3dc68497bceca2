#include "sim/pose/parameters.h"

#include "sim/core/assert.h"
#include "sim/core/error.h"

namespace vatbake::sim {
namespace {

// Seconds each way. It must span several keys, as a path has no acceleration between two.
constexpr double difference_span = 0.1;
constexpr double least_speed = 1e-3;        // m/s; a slower path stands still
constexpr double curve_switch_time = 0.15;  // s, to pass from one response curve to the other

/// The point at that time. A loop's path repeats, moved on by each cycle's travel.
Vec3 place_at(std::span<const Vec3> path, const Take& take, double time) {
  const double cycles = take.loops ? std::floor(time / take.duration) : 0;
  const double at = std::clamp((time - cycles * take.duration) / take.step(), 0.0,
                               static_cast<double>(path.size() - 1));
  const size_t tick = std::min(static_cast<size_t>(at), path.size() - 2);
  return mix(path[tick], path[tick + 1], at - static_cast<double>(tick)) +
         (path.back() - path[0]) * cycles;
}

/// How far the path has come down since it last rose. A landing keeps the height of its fall.
std::vector<Vec3> drop_heights(std::span<const Vec3> path, const Take& take) {
  std::vector<Vec3> drops(path.size(), Vec3(0));
  for (int lap = 0; lap < (take.loops ? 2 : 1); ++lap) {
    drops[0] = drops.back();
    for (size_t tick = 1; tick < path.size(); ++tick) {
      const double fall = path[tick - 1].y - path[tick].y;
      drops[tick].x = fall < -least_speed * take.step() ? 0 : drops[tick - 1].x + fall;
    }
  }
  return drops;
}

/// Accelerations and the plain speed ignore height.
double measure_of(Measure measure, const Vec3& velocity, const Vec3& acceleration) {
  const Vec3 along = velocity * Vec3(1, 0, 1);
  switch (measure) {
    case Measure::speed:
      return along.length();
    case Measure::vertical_speed:
      return velocity.y;
    case Measure::slope:
      return velocity.length() > least_speed ? std::atan2(velocity.y, along.length()) / degree : 0;
    case Measure::forward_acceleration:
      return acceleration.dot(along.normalized());
    default:
      return acceleration.dot(Vec3(0, 1, 0).cross(along.normalized()));
  }
}

std::vector<Vec3> measured(std::span<const Vec3> path, Measure measure, const Take& take) {
  if (measure == Measure::drop_height) return drop_heights(path, take);
  std::vector<Vec3> values(path.size(), Vec3(0));
  const double half = std::min(difference_span, take.duration / 2);
  for (size_t tick = 0; tick < path.size() && path.size() > 1; ++tick) {
    const double time = take.loops ? take.time_of(tick)
                                   : std::clamp(take.time_of(tick), half, take.duration - half);
    const std::array near{place_at(path, take, time - half), place_at(path, take, time),
                          place_at(path, take, time + half)};
    const Vec3 velocity = (near[2] - near[0]) / (2 * half);
    const Vec3 acceleration = (near[2] - near[1] * 2 + near[0]) / (half * half);
    values[tick].x = measure_of(measure, velocity, acceleration);
  }
  return values;
}

void apply_curves(std::vector<Vec3>& values, const Parameter& parameter, const Take& take) {
  std::vector<Vec3> falling(values.size(), Vec3(0));
  for (size_t tick = 1; tick < values.size(); ++tick) {
    const double change = values[tick].x - values[tick - 1].x;
    falling[tick] =
        std::abs(change) < 1e-3 * take.step() ? falling[tick - 1] : Vec3(change < 0 ? 1 : 0);
  }
  if (falling.size() > 1) falling[0] = falling[1];
  falling = smoothed(std::move(falling), curve_switch_time, take);
  for (size_t tick = 0; tick < values.size(); ++tick) {
    const Vec3 rising =
        parameter.curve.empty() ? values[tick] : value_at(parameter.curve, values[tick].x);
    values[tick] =
        parameter.falling_curve.empty()
            ? rising
            : mix(rising, value_at(parameter.falling_curve, values[tick].x), falling[tick].x);
  }
}

}  // namespace

std::vector<Vec3> smoothed(std::vector<Vec3> values, double lag, const Take& take) {
  VATBAKE_ASSERT(lag >= 0);
  if (lag == 0 || values.size() < 2) return values;
  // Two first-order lags, each exact for values that run straight between ticks.
  const double kept = std::exp(-2 * take.step() / lag);
  const double behind = (1 - kept) * lag / (2 * take.step());
  for (int stage = 0; stage < 2; ++stage) {
    std::vector<Vec3> result = values;
    const auto follow = [&] {
      for (size_t tick = 1; tick < values.size(); ++tick)
        result[tick] = values[tick] + (result[tick - 1] - values[tick - 1]) * kept -
                       (values[tick] - values[tick - 1]) * behind;
    };
    follow();
    if (take.loops) {  // start as far behind as it ends
      result[0] += (result.back() - values.back()) /
                   (1 - std::pow(kept, static_cast<double>(values.size() - 1)));
      follow();
    }
    values = std::move(result);
  }
  return values;
}

Series evaluate(const Parameter& parameter, const Scope& scope) {
  const Take& take = scope.take;
  const Signal travel{.name = scope.rig.names[travelling_bone(take)]};
  Series series = parameter.measure == Measure::none
                      ? scope.series(parameter.value.value_or(constant(0)))
                      : Series{measured(scope.places(parameter.value.value_or(travel)),
                                        parameter.measure, take)};
  if (!parameter.curve.empty() || !parameter.falling_curve.empty()) {
    if (series.is_point) throw Error(Fault::usage, "a curve shapes a number, and this is a point.");
    apply_curves(series.values, parameter, take);
  }
  series.values = smoothed(std::move(series.values), parameter.smoothing, take);
  uint64_t stream = 0;
  for (const char c : parameter.name) stream = stream * 131 + static_cast<unsigned char>(c);
  for (int axis = 0; parameter.noise > 0 && axis < (series.is_point ? 3 : 1); ++axis) {
    const Noise noise(scope.seed, 3 * stream + static_cast<uint64_t>(axis),
                      parameter.noise_frequency, take.loops ? take.duration : 0);
    for (size_t tick = 0; tick < take.ticks; ++tick)
      series.values[tick][axis] += parameter.noise * noise.at(take.time_of(tick));
  }
  return series;
}

}  // namespace vatbake::sim
