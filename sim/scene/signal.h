// The one way that a value reaches a node: a constant, keys, or the name of a parameter.
#pragma once

#include <string>
#include <vector>

#include "sim/geometry/math.h"

namespace vatbake::sim {

struct Key {
  double at = 0;  // a time in seconds, or a curve's input
  Vec3 value{0};  // a number is its x
};

/// Straight between keys, and level beyond them.
using Curve = std::vector<Key>;

[[nodiscard]] Vec3 value_at(const Curve& curve, double at);

struct Signal {
  Curve keys;                   // one for a constant
  std::string name;             // if there are no keys: a parameter, or a bone's position
  std::vector<Signal> choices;  // if there is neither: one signal for each pattern of clips
  std::string clips;            // the pattern that picks it among its parent's choices
  bool is_point = false;
};

[[nodiscard]] inline Signal constant(double value) {
  return {{{0, {value, 0, 0}}}};
}

[[nodiscard]] inline Signal constant(const Vec3& value) {
  return {.keys = {{0, value}}, .is_point = true};
}

/// Seeded and smooth, mostly within ±1, with about `frequency` swings a second. It repeats after
/// `period` seconds, unless that is 0.
class Noise {
 public:
  Noise(uint64_t seed, uint64_t stream, double frequency, double period);
  [[nodiscard]] double at(double time) const;

 private:
  std::array<Vec2, 5> waves_;  // rad/s and phase
};

}  // namespace vatbake::sim
