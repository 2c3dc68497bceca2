// Triangles that would close a shell's holes.
#pragma once

#include <map>

#include "sim/fracture/shell/shell.h"

namespace vatbake::sim {

/// For each edge that caps must have, the unit normal of the facet across it.
using Rim = std::multimap<Line, Vec3>;

struct Cap {
  std::vector<Corners> triangles;
  bool is_flat = false;
};

[[nodiscard]] Rim rim_of(const Shell& shell);

/// Loops in one plane share a cap, so a courtyard within a missing floor stays open.
[[nodiscard]] std::vector<Cap> caps_for(const Shell& shell, const Rim& rim);

}  // namespace vatbake::sim
