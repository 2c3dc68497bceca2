// Assimp's bones, morph targets and clips.
#pragma once

#include <assimp/scene.h>

#include <map>

#include "sim/scene/model.h"

namespace vatbake::io {

/// Assimp refers to a node only by its name, which several may have.
using NodesByName = std::map<std::string, std::vector<size_t>>;

[[nodiscard]] inline Mat4 to_matrix(const aiMatrix4x4& m) {
  return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2,
          m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

/// Adds the joints that `skin` lacks. A vertex with no weight follows `own_node`.
void read_weights(const aiMesh& source, const NodesByName& nodes, size_t own_node, Skin& skin,
                  Mesh& mesh);
void read_morphs(const aiMesh& source, Mesh& mesh);
void read_clips(const aiScene& scene, const NodesByName& nodes, Model& model);

}  // namespace vatbake::io
