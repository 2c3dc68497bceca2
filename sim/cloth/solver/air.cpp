// Air of density ρ that passes a point at u, of which un is along the normal n and ut is across it,
// presses on each square metre with
//
//   ½ ρ ((drag |un| + lift |ut|) un n + friction |ut| ut)
//
// The lift carries ripples downwind, and makes them grow where the wind outruns them. Real cloth
// also sheds eddies from its pole or wearer. Those are waves in un that run away from the pins.
#include "sim/cloth/solver/air.h"

#include "sim/cloth/solver/batches.h"
#include "sim/core/parallel.h"
#include "sim/core/random.h"

namespace vatbake::sim {
namespace {

constexpr std::array eddy_lengths{1.1, 0.7, 0.45, 0.3};  // as shares of the cloth's length
constexpr std::array eddy_strengths{0.8F, 1.0F, 0.7F, 0.4F};
constexpr double eddy_pace = 0.45;  // as a share of the wind's speed
constexpr float stirring = 0.5F;    // m/s; still air damps slow cloth as if it moved this fast
constexpr size_t points_in_task = 3000;

/// Much like a sine, for an angle of up to one turn either way. It is the same on every machine.
float wave(float turns) {
  const float within = turns + (turns < 0 ? 0.5F : -0.5F);
  return 16 * within * (0.5F - std::abs(within));
}

float fraction_of(double turns) {
  return static_cast<float>(turns - std::floor(turns));
}

}  // namespace

Airflow::Airflow(const ClothSheet& sheet, const ClothAir& air, double fabric_density,
                 double usual_speed, uint64_t seed, double period)
    : sheet_(sheet),
      air_(air),
      loading_(static_cast<float>(air.density / fabric_density / 2)),
      phases_(sheet.points.size()),
      normals_(sheet.points.size()) {
  std::vector<double> runs;  // m from the pins
  for (const PinPath& path : paths_to_pins(sheet))
    runs.push_back(std::isfinite(path.length) ? path.length : 0);
  const double length = std::max(std::ranges::max(runs), 0.5 * std::sqrt(area_of(sheet)));
  Random random(seed, 1'000);
  for (size_t k = 0; k < eddy_count; ++k) {
    const double wavelength = length * eddy_lengths[k] * random.uniform(0.9, 1.1);
    const double rate = eddy_pace * usual_speed / wavelength;
    rates_[k] = period > 0 ? std::max(std::round(rate * period), 1.0) / period : rate;
    // Each crosses the cloth at a slant of its own.
    const Vec3 skew{random.uniform(-0.4, 0.4), random.uniform(0.1, 0.6), random.uniform(-0.4, 0.4)};
    const double start = random.uniform();
    for (size_t i = 0; i < runs.size(); ++i) {
      const double across = skew.dot(sheet.points[i] - sheet.points[0]);
      phases_[i][k] = fraction_of(start + (runs[i] - across) / wavelength);
    }
  }
}

void Airflow::accelerate(std::span<const Vec3> places, std::span<const Vec4f> velocities,
                         std::span<const Vec3> winds, double time, double seconds,
                         std::span<Vec4f> accelerations) {
  if (loading_ == 0) return;
  std::ranges::fill(normals_, Vec3f(0));
  for (const auto& [a, b, c] : sheet_.faces) {
    const Vec3f normal((places[b] - places[a]).cross(places[c] - places[a]));
    normals_[a] += normal;
    normals_[b] += normal;
    normals_[c] += normal;
  }
  std::array<float, eddy_count> turns{};
  for (size_t k = 0; k < eddy_count; ++k) turns[k] = fraction_of(rates_[k] * time);
  const auto step = static_cast<float>(seconds);
  const Vec4f figures(Imath::V4d(air_.drag, air_.lift, air_.friction, air_.eddies));
  const auto push = [&](size_t i) {
    const Vec3f normal = normals_[i] * (1 / std::sqrt(normals_[i].length2() + 1e-36F));
    const Vec3f flow = Vec3f(winds[winds.size() > 1 ? i : 0]) - first_three(velocities[i]);
    const Vec3f across = flow - normal * flow.dot(normal);
    const float glancing = std::sqrt(across.length2());
    float eddy = 0;
    for (size_t k = 0; k < eddy_count; ++k)
      eddy += eddy_strengths[k] * wave(phases_[i][k] - turns[k]);
    const float square_on = flow.dot(normal) + figures.w * glancing * eddy;
    // The rates at which the cloth takes up the air's speed. The step is implicit, so it never
    // passes it.
    const float pressing =
        loading_ * (figures.x * (std::abs(square_on) + stirring) + figures.y * glancing);
    const float rubbing = loading_ * figures.z * (glancing + stirring);
    accelerations[i] += with_zero_w(normal * (square_on * pressing / (1 + pressing * step)) +
                                    across * (rubbing / (1 + rubbing * step)));
  };
  const size_t count = normals_.size();
  const size_t tasks = count / points_in_task + 1;
  parallel_for(tasks, 1, [&](size_t task) {
    for (size_t i = count * task / tasks, end = count * (task + 1) / tasks; i < end; ++i) push(i);
  });
}

}  // namespace vatbake::sim
