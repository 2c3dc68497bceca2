// FBX's geometries as triangles. Assimp reads them, from a file that holds nothing else.
#pragma once

#include "io/fbx/read/scene.h"
#include "io/import/import.h"

namespace vatbake::io::fbx {

struct Polygons {
  Mesh mesh;                     // with a vertex for each corner. A material is a slot of its node
  std::vector<uint32_t> points;  // the control point of each vertex
  std::vector<uint32_t> faces;   // the polygon of each vertex
  size_t point_count = 0;
};

/// Those that have no faces are left out.
[[nodiscard]] std::map<const Element*, Polygons> read_polygons(const Scene& scene, Import& import);

}  // namespace vatbake::io::fbx
