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
    return std::max(std::max(low - value, value - high), 0.0);
  }
};

inline constexpr Range locked{0, 0};

struct Spring {
  double stiffness = 0;
  double damping = 0;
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
  double friction = 0;
  size_t root = 0;   // the first link of its chain, which hangs from the animation
  std::string name;  // for reports
};

/// A point of a link.
struct Anchor {
  size_t link = 0;
  Vec3 arm{0};       // from the link's centre, in its axes
  double reach = 0;  // m, along the chain from its root
};

/// A capsule that collides. Both ends are on one link, unless it is a rung of a sheet.
struct Rod {
  Anchor start;
  Anchor end;
  double radius = 0;
  bool has_start = false;  // its start collides too, as it is not the end of the rod before
};

/// The places at which a rod may touch something. `middle` is wherever it comes nearest.
enum class Spot : uint8_t { start, middle, end };

/// A rod, and something that it must stay out of.
struct Pair {
  size_t rod = 0;
  size_t other = 0;  // a shape of the drive, or another rod
  bool is_rod = false;
  std::array<double, 3> allowed{};  // m of overlap that is no contact, by spot

  /// Only if the other is fitted, and not typed: the gap in metres that the rod would have at rest,
  /// if it were at its chain's root.
  std::optional<double> rest_gap;
  bool is_stump = false;  // the rod grows out of the body, and the other is fitted
};

/// A spring between the tips of two links of neighbouring chains.
struct Tie {
  size_t link = 0;
  size_t other = 0;
  Spring spring;
};

/// All that acts on links besides their joints.
struct Couplings {
  std::vector<Rod> rods;
  std::vector<Pair> pairs;
  std::vector<Tie> ties;
  std::vector<std::string> shape_names;  // for reports
};

/// The incoming animation at one instant, in the simulation's space. Scales are all 1.
struct DriveView {
  std::span<const Transform> joints;    // a root's in that space, and any other in the joint before
  std::span<const Vec3> accelerations;  // m/s², one a link: gravity, wind and the rest
  std::span<const Shape> shapes;
  std::span<const Vec3> pins;     // where each chain's tip is held, if they are pinned
  std::span<const double> spans;  // m; the length of each tie in the incoming pose
};

/// The values that a `DriveView` shows, for one instant or for several in turn.
struct Drive {
  std::vector<Transform> joints;
  std::vector<Vec3> accelerations;
  std::vector<Shape> shapes;
  std::vector<Vec3> pins;
  std::vector<double> spans;

  operator DriveView() const { return {joints, accelerations, shapes, pins, spans}; }
};

/// The incoming animation at each tick of a take.
class Drives {
 public:
  /// `all` has the values of each tick in turn.
  Drives(Drive all, size_t ticks) : all_(std::move(all)) {
    for (size_t tick = 0; tick < ticks; ++tick) {
      const auto part = [&](const auto& values) {
        return std::span(values).subspan(values.size() / ticks * tick, values.size() / ticks);
      };
      views_.push_back({part(all_.joints), part(all_.accelerations), part(all_.shapes),
                        part(all_.pins), part(all_.spans)});
    }
  }
  Drives(const Drives&) = delete;
  Drives& operator=(const Drives&) = delete;

  [[nodiscard]] size_t size() const { return views_.size(); }
  [[nodiscard]] const DriveView& operator[](size_t tick) const { return views_[tick]; }
  [[nodiscard]] const DriveView& back() const { return views_.back(); }

 private:
  Drive all_;
  std::vector<DriveView> views_;
};

struct BodyState {
  Vec3 center{0};
  Quat turn;
  Vec3 velocity{0};
  Vec3 spin{0};  // rad/s, in its own axes

  [[nodiscard]] Vec3 place_of(const Vec3& arm) const { return center + rotate(turn, arm); }
};

}  // namespace vatbake::sim
