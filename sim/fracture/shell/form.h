// The overall form of a surface: which way it runs, and how long, wide and thick it is.
#pragma once

#include "sim/fracture/shell/shell.h"

namespace vatbake::sim {

struct Form {
  /// The first is the one that the surface faces least, which is along a beam or a tube. The last
  /// is the one that it faces most, which is through a plank or a pane.
  std::array<Vec3, 3> axes;
  Vec3 size{0};    // m, along each
  Vec3 center{0};  // of the box that these make
  Vec3 facing{0};  // m², the area that faces along each

  [[nodiscard]] const Vec3& grain() const { return axes[0]; }
  [[nodiscard]] double box_volume() const { return size.x * size.y * size.z; }
  [[nodiscard]] bool is_flat() const { return size.z < 0.15 * std::min(size.x, size.y); }
};

/// From the eigenvectors of ∫ n nᵀ dA. Those of the points would lay a squat barrel on its side.
[[nodiscard]] Form form_of(const Shell& shell);

}  // namespace vatbake::sim
