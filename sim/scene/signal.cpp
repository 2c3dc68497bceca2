#include "sim/scene/signal.h"

#include "sim/core/random.h"

namespace vatbake::sim {

Vec3 value_at(const Curve& curve, double at) {
  const auto next = std::ranges::upper_bound(curve, at, {}, &Key::at);
  if (next == curve.begin()) return curve[0].value;
  if (next == curve.end()) return curve.back().value;
  return mix(next[-1].value, next->value, (at - next[-1].at) / (next->at - next[-1].at));
}

Noise::Noise(uint64_t seed, uint64_t stream, double frequency, double period) {
  Random random(seed, stream);
  for (size_t i = 0; i < waves_.size(); ++i) {
    double rate = frequency * std::exp2((static_cast<double>(i) + random.uniform()) * 0.5 - 1.25);
    if (period > 0) rate = std::max(std::round(rate * period), 1.0) / period;
    waves_[i] = {2 * pi * rate, random.uniform(0, 2 * pi)};
  }
}

double Noise::at(double time) const {
  double sum = 0;
  for (const Vec2& wave : waves_) sum += std::sin(wave.x * time + wave.y);
  return 0.3 * sum;
}

}  // namespace vatbake::sim
