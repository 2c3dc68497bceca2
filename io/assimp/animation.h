// Assimp's bones, morph targets and clips.
#pragma once

#include <assimp/scene.h>

#include <map>

#include "sim/scene/model.h"

namespace vatbake::io {

using NodesByName = std::map<std::string, size_t>;  // Assimp refers to a node only by its name

[[nodiscard]] inline Mat4 to_matrix(const aiMatrix4x4& m) {
  return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2,
          m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

/// Adds the joints that `skin` lacks. A vertex with no weight follows `own_node`.
void read_weights(const aiMesh& source, const NodesByName& nodes, size_t own_node, Skin& skin,
                  Mesh& mesh);
void read_morphs(const aiMesh& source, Mesh& mesh);
void read_clips(const aiScene& scene, const NodesByName& nodes, Model& model);

/// With its own folding, Assimp plays FBX pivots wrongly. Without, it makes a node of each part of
/// a transform. This multiplies those into the nodes below them, keys and all.
void fold_pivot_nodes(Model& model);

}  // namespace vatbake::io
