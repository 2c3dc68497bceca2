// A closed surface whose faces are bare sets of directed edges, which a plane cuts exactly.
//
// Each point is put on one side or the other, each crossed edge gets one new point, and every new
// edge is given to two faces, once each way. So the result is closed whatever rounding does.
#pragma once

#include "sim/fracture/shell/shell.h"
#include "sim/geometry/polytope.h"

namespace vatbake::sim {

struct Polyhedron {
  struct Edge {
    Surface face;
    uint32_t from = 0;
    uint32_t to = 0;
  };
  std::vector<Vec3> points;
  std::vector<Edge> edges;  // those of one face are together
};

/// Facets with equal tags become one face, and those back to back cancel. Points closer than
/// `speck` become one.
[[nodiscard]] Polyhedron polyhedron_of(const Shell& shell, double speck);

/// Triangulates the faces, with no edge shorter than `speck`.
[[nodiscard]] Shell shell_of(Polyhedron polyhedron, double speck);

/// Cuts away what lies outside `plane`, and closes the cut with a face of this new tag.
void clip(Polyhedron& polyhedron, const Plane& plane, const Surface& tag);

void append(Polyhedron& polyhedron, const Polyhedron& more);

/// After `append`: drops what is left of faces that have one tag and lie back to back, even where
/// the edges of one end part way along those of the other.
void cancel_overlaps(Polyhedron& polyhedron, double speck);

}  // namespace vatbake::sim
