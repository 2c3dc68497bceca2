#include "sim/fields/wind.h"

#include "sim/core/assert.h"
#include "sim/settings/signal_codecs.h"

namespace vatbake::sim {
namespace {

constexpr double sideways_gusts = 0.4;  // as a share of those along the wind

double envelope(const Wind& wind, double time) {
  const double since = time - wind.start;
  if (since < 0 || since > wind.duration.value_or(since)) return 0;
  return wind.duration ? std::sin(pi * since / *wind.duration) : 1;
}

}  // namespace

Settings settings_of(Wind& wind) {
  using namespace codec;
  return {
      {"speed", wind.speed, number_signal(), "How fast the wind blows, in m/s."},
      {"direction", wind.direction, direction(), "The way that the wind blows toward."},
      {"center", wind.center, or_none(point_signal()),
       "Makes the wind blow outward from this point or bone, in place of a direction."},
      {"radius", wind.radius, number(1e-4, far, metres),
       "The distance from its center at which an outward wind has died away."},
      {"gusts", wind.gusts, number(0, 10),
       "How strong the gusts are, as a share of the speed. 0 is a steady wind."},
      {"gust_frequency", wind.gust_frequency, number(0.01, 30, {"Hz"}),
       "About how many gusts come in a second."},
      {"start", wind.start, number(0, an_hour, seconds), "When the wind starts to blow."},
      {"duration", wind.duration, or_none(number(0.01, an_hour, seconds)),
       "Makes the wind one puff, which swells and dies away in this time."},
  };
}

bool is_keyed(const Wind& wind) {
  return !wind.speed.keys.empty() && !(wind.center && wind.center->keys.empty());
}

WindField::WindField(std::span<const Wind> winds, uint64_t seed, double period) {
  for (const Wind& wind : winds) {
    VATBAKE_ASSERT(is_keyed(wind));
    const auto noise = [&](uint64_t axis) {
      return Noise(seed, 3 * winds_.size() + axis, wind.gust_frequency, period);
    };
    winds_.push_back({wind, {noise(0), noise(1), noise(2)}});
  }
}

Vec3 WindField::velocity(const Vec3& point, double time) const {
  Vec3 sum(0);
  for (const auto& [wind, gusts] : winds_) {
    const Vec3 toward = wind.center ? point - value_at(wind.center->keys, time) : wind.direction;
    const double falloff = wind.center ? std::max(1 - toward.length() / wind.radius, 0.0) : 1;
    const double speed = value_at(wind.speed.keys, time).x * falloff * envelope(wind, time);
    if (speed == 0 || toward == Vec3(0)) continue;
    const Vec3 along = toward.normalized();
    Vec3 gust(0);
    if (wind.gusts > 0) {
      const Vec3 across = perpendicular(wind.direction);
      const Vec3 swirl = across * gusts[1].at(time) + along.cross(across) * gusts[2].at(time);
      gust = (along * gusts[0].at(time) + swirl * sideways_gusts) * wind.gusts;
    }
    sum += (along + gust) * speed;
  }
  return sum;
}

}  // namespace vatbake::sim
