// Plays a model's animation on the CPU: nodes, morph targets and skins.
#pragma once

#include "sim/scene/model.h"

namespace vatbake {

/// Each node's world matrix at that time.
[[nodiscard]] std::vector<Mat4> world_transforms(const Model& model, const Clip& clip, double time);

[[nodiscard]] std::vector<double> morph_weights(const Model& model, const Clip& clip, size_t node,
                                                double time);

/// Applies the morph targets, and drops them.
void morph(Mesh& mesh, std::span<const double> weights);

/// A node's mesh in world space, morphed and then skinned, with neither left in it.
[[nodiscard]] Mesh deformed(const Model& model, size_t node, std::span<const Mat4> world,
                            std::span<const double> morph_weights);

/// Takes a skinned mesh from its own space to where it was bound, at the model's size.
[[nodiscard]] Mat4 bind_shape(const Skin& skin, std::span<const Mat4> rest_world);

/// Calls `visit` with each joint that moves a vertex, and its weight.
template <class Visit>
void for_each_influence(const Mesh& mesh, size_t vertex, Visit visit) {
  for (size_t set = 0; set < mesh.weight_sets.size(); ++set) {
    for (int i = 0; i < 4; ++i) {
      if (const double weight = mesh.weight_sets[set][vertex][i]; weight > 0)
        visit(static_cast<size_t>(mesh.joint_sets[set][vertex][i]), weight);
    }
  }
}

struct Influence {
  size_t joint = 0;
  double weight = 0;
};

/// Replaces the mesh's weights with these, one list a vertex, sorted and scaled to a sum of 1.
void set_influences(Mesh& mesh, std::vector<std::vector<Influence>> influences);
[[nodiscard]] std::vector<std::vector<Influence>> influences_of(const Mesh& mesh);

}  // namespace vatbake
