// A scene as a file describes it: a tree of nodes that place meshes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/scene/clip.h"
#include "sim/scene/material.h"
#include "sim/scene/mesh.h"

namespace vatbake {

struct Node {
  std::string name;
  std::optional<size_t> parent;  // always an earlier node
  Mat4 local;                    // to the parent's space
  std::optional<size_t> mesh;    // instances share one
  std::optional<size_t> skin;    // then the node's own transform does not move the mesh
  std::vector<double> morph_weights;
  std::optional<Transform> factors;  // `local` as the file split it; a mirror has several splits
  bool is_hidden = false;            // in the tool that made it
};

struct Skin {
  std::vector<size_t> joints;       // nodes
  std::vector<Mat4> inverse_binds;  // from the mesh's space to each joint's
};

struct Model {
  std::vector<Node> nodes;
  std::vector<Mesh> meshes;
  Palette palette;
  std::vector<Skin> skins;
  std::vector<Clip> clips;
};

/// A named mesh in world space: what one mesh node shows. A piece's mesh is held in one too.
struct Part {
  std::string name;
  Mesh mesh;
};

[[nodiscard]] std::vector<Mat4> world_transforms(const Model& model);

[[nodiscard]] Pose rest_pose(const Model& model);
[[nodiscard]] std::vector<std::string> node_names(const Model& model);

/// For each node, whether its name or that of one above it passes the test.
template <class Test>
[[nodiscard]] std::vector<bool> at_or_below(const Model& model, Test test) {
  std::vector<bool> marked;
  for (const Node& node : model.nodes)
    marked.push_back(test(node.name) || (node.parent && marked[*node.parent]));
  return marked;
}

/// Multiplies every length, and leaves the nodes' scales alone.
void rescale(Model& model, double factor);

/// One part for each mesh node, as it looks at rest, with no skin or morphs left.
[[nodiscard]] std::vector<Part> parts_of(const Model& model);

/// One root node for each part.
[[nodiscard]] Model model_of(std::vector<Part> parts, Palette palette);

[[nodiscard]] Box3 bounds_of(std::span<const Part> parts);
[[nodiscard]] size_t triangle_count(std::span<const Part> parts);
[[nodiscard]] std::vector<std::string> names_of(std::span<const Part> parts);

/// The materials that a model's triangles use, and the images that those use.
struct UsedPalette {
  Palette palette;
  std::vector<uint32_t> new_index;  // for each of the model's materials that is used
};

[[nodiscard]] UsedPalette used_palette(const Model& model);

}  // namespace vatbake
