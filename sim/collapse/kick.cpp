#include "sim/collapse/kick.h"

#include <algorithm>

#include "sim/geometry/sampling.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

constexpr double push_share = 0.76;  // of √(g · the model's thickness)
constexpr double spin_share = 0.35;  // the speed of a piece's rim, as a share of the push
constexpr double randomness = 0.3;   // the random part of a push

/// Toward the nearest side: longest at the side itself, and across a wall rather than along it.
Vec3 outward(const Box3& model, const Vec3& point) {
  const Vec3 half = model.size() / 2;
  const Vec3 from = point - model.center();
  const Vec3 away = Vec3(from.x / (half.x * half.x), 0, from.z / (half.z * half.z)).normalized();
  const double outness = std::max(std::abs(from.x) / half.x, std::abs(from.z) / half.z);
  return away * (0.3 + 0.7 * outness);
}

}  // namespace

Settings settings_of(KickSettings& kick) {
  using namespace codec;
  return {
      {"kick.strength", kick.strength, number(0, 100),
       "Scales the outward push and the spin that the sweep gives each piece. More throws debris "
       "further, and 0 lets it only drop."},
      {"kick.spin", kick.spin, number(0, 100),
       "Scales the spin of the sweep's kick, and not its push. More makes pieces tumble."},
      {"kick.duration", kick.duration, or_auto(number(0, 10, seconds)),
       "The kick is spread over this long; by default 0.6 s for a building 6 m thick. A short one "
       "is spent on the first piece in its way."},
  };
}

std::vector<Kick> make_kicks(std::span<const Body> bodies, const KickSettings& settings,
                             uint64_t seed) {
  const Box3 model = bounds_of(bodies);
  const Vec3 size = model.size();
  const double thickness = std::max(std::min(size.x, size.z), size.y / 3);
  const double usual_speed = push_share * std::sqrt(earth_gravity * thickness);
  const double speed = settings.strength * usual_speed;
  const double duration = settings.duration.value_or(usual_speed / earth_gravity);
  std::vector<Kick> kicks;
  kicks.reserve(bodies.size());
  for (const Body& body : bodies) {
    Random random(seed, kicks.size());
    const Vec3 away = outward(model, body.mass.center) * random.uniform(0.7, 1.3);
    const Vec3 push = away + random_direction(random) * Vec3(randomness, 0, randomness);
    // Mostly a roll over the outer edge, as if toppling. Chips spin no faster than bricks do.
    const Vec3 axis = Vec3(0, 1, 0).cross(away) + random_direction(random) * 0.7;
    const double radius = std::max(diameter_of(body) / 2, thickness / 6);
    kicks.push_back({push * speed, axis * (settings.spin * spin_share * speed / radius), duration});
  }
  return kicks;
}

}  // namespace vatbake::sim
