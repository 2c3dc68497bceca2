// Meshes that follow nodes, whether whole or through a skin, as columns of a Motion.
#pragma once

#include "sim/sample/timeline.h"

namespace vatbake::sim {

/// The node that one column follows.
struct Binding {
  size_t node = 0;
  Mat4 to_node;  // from the bake's space at rest
};

/// The world matrix at which each mesh node is taken to be at rest. It is that of the first frame,
/// unless the node is scaled to nearly nothing there.
[[nodiscard]] std::vector<Mat4> resting_places(const Model& model, const Timeline& timeline);

/// Joins these nodes' meshes into one, at rest, whose joints are indices into `bindings`. Bindings
/// that are there already are shared, and the rest are added.
[[nodiscard]] Mesh bind(const Model& model, std::span<const size_t> nodes,
                        std::span<const Mat4> resting, std::vector<Binding>& bindings);

/// Keeps each vertex's four largest weights, and gives how many vertices had more.
size_t keep_four_weights(Mesh& mesh);

/// Whether each triangle follows just one column.
[[nodiscard]] bool is_rigid(const Mesh& mesh);

/// Each column's centre of mass. The mesh must be rigid.
[[nodiscard]] std::vector<Vec3> mass_pivots(const Mesh& mesh, size_t columns);
[[nodiscard]] std::vector<Vec3> joint_pivots(std::span<const Binding> bindings);

[[nodiscard]] Motion follow(const Model& model, std::span<const Binding> bindings,
                            std::vector<Vec3> pivots, const Timeline& timeline);

}  // namespace vatbake::sim
