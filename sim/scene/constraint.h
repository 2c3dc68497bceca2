// Nodes that take their turn from another node, as VRM 1.0 defines it.
#pragma once

#include "sim/scene/model.h"

namespace vatbake {

struct Constraint {
  enum class Kind {
    copy,  // turns from its rest as the source does from its own
    roll,  // the same, but only about `axis`
    aim,   // points `axis` at the source
  };

  Kind kind = Kind::copy;
  size_t node = 0;
  size_t source = 0;
  Vec3 axis{1, 0, 0};  // in the node's own space
  double weight = 1;
};

/// Sorts them so that each comes after those that move its source or its parents. Gives false if
/// they depend on each other in a circle.
[[nodiscard]] bool sort_constraints(std::vector<Constraint>& constraints, const Model& model);

/// Keys the turns of the constrained nodes in every frame. The constraints must be sorted.
void bake_constraints(std::span<const Constraint> constraints, const Model& model, double fps,
                      Clip& clip);

}  // namespace vatbake
