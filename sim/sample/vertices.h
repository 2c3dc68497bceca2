// A mesh of fixed topology that deforms in any way, as a Motion with a column per distinct vertex.
#pragma once

#include <functional>

#include "sim/sample/timeline.h"

namespace vatbake::sim {

struct VertexMotion {
  Mesh mesh;  // frame 0, whose joints are the columns
  Motion motion;
};

/// `mesh_at` gives the same vertices in each frame, and is asked for each twice. Vertices share a
/// column if they always share a place and a normal, so hard edges stay hard. A column's turn takes
/// its normal exactly to the frame's, and twists with the surface so that tangents follow.
/// `check_columns` is told how many there are before memory is spent on them.
[[nodiscard]] VertexMotion follow_vertices(const std::function<Mesh(size_t)>& mesh_at,
                                           const Timeline& timeline,
                                           const std::function<void(size_t)>& check_columns);

/// With three vertices of its own for each triangle, so that two meshes match corner by corner.
[[nodiscard]] Mesh unwelded(const Mesh& mesh);

/// Whether two unwelded meshes have their corners joined in the same way, or nearly.
[[nodiscard]] bool have_same_topology(const Mesh& a, const Mesh& b);

}  // namespace vatbake::sim
