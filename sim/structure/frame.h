// The stress in each bond of one connected section, under given loads. Everything is at rest.
#pragma once

#include "sim/scene/bond.h"
#include "sim/structure/skyline.h"

namespace vatbake::sim {

/// A force, and its moment about the origin. Or a small movement of the origin, and a small turn.
struct Wrench {
  Vec3 force{0};
  Vec3 moment{0};

  void add(const Vec3& more, const Vec3& point) {
    force += more;
    moment += point.cross(more);
  }
};

/// The worst on a bond's face. Each is a force over an area, and at least 0.
struct Stress {
  double tension = 0;
  double compression = 0;
  double shear = 0;
  double pressure = 0;  // the mean over the face, which is negative if it is pulled
};

/// A bond between two nodes of a frame. A node is a piece, or a cluster that is taken as rigid.
struct BondSpring {
  static constexpr uint32_t fixed = ~uint32_t{0};  // stands for the ground, and pinned pieces

  const Bond* bond = nullptr;
  std::array<uint32_t, 2> nodes{};  // of the bond's two pieces; only the second may be fixed
};

class Frame {
 public:
  Frame() = default;
  /// The springs join all the nodes, which are at these centres. If none is to something fixed, the
  /// loads must balance.
  Frame(std::span<const Vec3> centers, std::vector<BondSpring> springs);

  [[nodiscard]] std::span<const BondSpring> springs() const { return springs_; }

  /// From a load on each node, the stress in each spring.
  [[nodiscard]] std::vector<Stress> stresses(std::span<const Wrench> loads) const;

 private:
  std::vector<BondSpring> springs_;
  std::vector<double> rates_;    // of each spring: the stress for a unit of opening
  std::vector<uint32_t> ranks_;  // of each node in the matrix, or `fixed`
  Skyline stiffness_;
};

}  // namespace vatbake::sim
