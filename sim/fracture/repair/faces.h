// Finds the polygons that a mesh's triangles were made from. Cutting those, and not the triangles,
// leaves no vertex on their diagonals.
#pragma once

#include "sim/fracture/shell/shell.h"

namespace vatbake::sim {

/// Gives neighbours one tag if they lie in one plane, within `tolerance`, and every attribute of
/// `source` runs straight on from one to the other. All other facets get tags of their own.
void tag_faces(Shell& shell, const Mesh& source, double tolerance);

}  // namespace vatbake::sim
