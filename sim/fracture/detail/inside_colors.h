// The colour of a cut face: that of the outside which it belongs to, a little darker and duller.
#pragma once

#include <functional>

#include "sim/fracture/shell/block.h"
#include "sim/geometry/point_tree.h"

namespace vatbake::sim {

/// The linear RGB of a point of a triangle, given its barycentric weights.
using OutsideColor = std::function<Vec3(const Mesh&, const Triangle&, const Vec3&)>;

class InsideColors {
 public:
  /// Takes the main colour of each patch of the outside that is about `patch` metres across, so
  /// that a small window or a line of trim does not stain the wall behind it.
  InsideColors(const ClosedShell& closed, const Mesh& source, const OutsideColor& outside,
               double patch);

  /// Linear RGB.
  [[nodiscard]] Vec3 at(const Vec3& point) const;

 private:
  struct Patch {
    Vec3 center;
    Vec3 color;
    double area = 0;
  };

  std::vector<Patch> patches_;
  std::optional<PointTree> tree_;
};

}  // namespace vatbake::sim
