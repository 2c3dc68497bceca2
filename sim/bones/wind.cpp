#include "sim/bones/wind.h"

namespace vatbake::sim {
namespace {

constexpr double sideways_gusts = 0.4;  // against those along the wind

double envelope(const Wind& wind, double time) {
  const double since = time - wind.start;
  if (since < 0 || since > wind.duration.value_or(since)) return 0;
  return wind.duration ? std::sin(pi * since / *wind.duration) : 1;
}

}  // namespace

Air::Air(std::span<const Wind> winds, const Scope& scope) : step_(scope.take.step()) {
  Scope unmirrored = scope;
  unmirrored.is_mirrored = false;
  for (const Wind& wind : winds) {
    const auto noise = [&](uint64_t axis) {
      return Noise(scope.seed, 3 * sources_.size() + axis, wind.gust_frequency,
                   scope.take.loops ? scope.take.duration : 0);
    };
    sources_.push_back({wind,
                        unmirrored.numbers(wind.speed),
                        wind.center ? unmirrored.places(*wind.center) : std::vector<Vec3>(),
                        {noise(0), noise(1), noise(2)}});
  }
}

Vec3 Air::velocity(const Vec3& point, size_t tick) const {
  const double time = static_cast<double>(tick) * step_;
  Vec3 sum(0);
  for (const auto& [wind, speeds, centers, gusts] : sources_) {
    const Vec3 toward = centers.empty() ? wind.direction : point - centers[tick];
    const double falloff = centers.empty() ? 1 : std::max(1 - toward.length() / wind.radius, 0.0);
    const double speed = speeds[tick] * falloff * envelope(wind, time);
    if (speed == 0 || toward == Vec3(0)) continue;
    const Vec3 along = toward.normalized();
    const Vec3 across = perpendicular(wind.direction);
    const Vec3 swirl = across * gusts[1].at(time) + along.cross(across) * gusts[2].at(time);
    sum += (along + (along * gusts[0].at(time) + swirl * sideways_gusts) * wind.gusts) * speed;
  }
  return sum;
}

}  // namespace vatbake::sim
