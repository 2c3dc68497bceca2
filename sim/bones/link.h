// What the chain solver works on: bodies, and the animation that drives them.
#pragma once

#include <optional>

#include "sim/fields/collider.h"
#include "sim/geometry/transform.h"

namespace vatbake::sim {

struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  bool operator==(const Range&) const = default;
  [[nodiscard]] bool contains(double value) const { return value >= low && value <= high; }
  [[nodiscard]] double excess(double value) const {
    return std::max({low - value, value - high, 0.0});
  }
};

inline constexpr Range locked{0, 0};

struct Spring {
  double stiffness = 0;
  double damping = 0;
};

/// A point of a body that collides, as a ball of the body's radius.
struct Probe {
  Vec3 point;  // from the joint
  size_t shape = 0;
  double reach = 0;  // m, along the chain from its root
};

/// One body, and the joint to the one before it. Vectors are in the bone's axes.
struct Link {
  double mass = 1;
  Mat3 inertia;  // about the centre
  Vec3 center{0};
  Vec3 tip{0, 1, 0};
  Vec3 axis{0, 1, 0};                                  // the way to the tip, as a unit vector
  std::array<Range, 3> slide{locked, locked, locked};  // m
  std::array<Range, 3> angles;                         // rad
  Range twist;
  Range cone;
  Spring linear_spring;
  Spring angular_spring;
  double drag = 0;  // 1/s
  double radius = 0;
  double friction = 0;
  std::vector<Probe> probes;
};

/// The incoming animation at one instant, in the simulation's space. Scales are all 1.
struct Drive {
  std::vector<Transform> joints;    // the first in that space, and each other in the joint before
  std::vector<Vec3> accelerations;  // m/s², one a link: gravity, wind and the rest
  std::vector<Shape> shapes;
  std::optional<Vec3> pin;  // where the last link's tip is held
};

struct BodyState {
  Vec3 center{0};
  Quat turn;
  Vec3 velocity{0};
  Vec3 spin{0};  // rad/s
};

}  // namespace vatbake::sim
