// What a reader gives back.
#pragma once

#include "io/import/springs.h"
#include "sim/scene/constraint.h"
#include "sim/scene/model.h"

namespace vatbake::io {

/// What a file says about its own space.
struct StatedSpace {
  std::optional<double> unit;  // m
  std::string up;              // such as "+z"; empty if it does not say
  Mat4 to_y_up;
};

/// How one mesh's polygons were split into triangles, while each corner had a vertex of its own.
struct Triangulation {
  size_t corners = 0;
  std::vector<Triangle> triangles;
};

/// How a model's parts are numbered in its file.
struct Origin {
  std::vector<std::string> clips;             // our name for each of the file's animations
  std::vector<std::optional<size_t>> nodes;   // our index for each node of a glTF file
  std::string topology;                       // a hash of the indices of its faces
  bool has_point_indices = false;             // they stay the same when normals or UVs change
  std::vector<Triangulation> triangulations;  // of an OBJ or FBX file's meshes
};

struct ModelFile {
  Model model;
  std::string format;
  StatedSpace space;
  Springs springs;
  std::vector<Constraint> constraints;
  Origin origin;
};

}  // namespace vatbake::io
