// Meshes at rest in the model's space, and the nodes that move their vertices.
#pragma once

#include "sim/cloth/proxy/carrier.h"
#include "sim/scene/deform.h"

namespace vatbake::sim {

/// Each `joint` here is a node of the model, and the weights sum to 1.
using Movers = std::vector<Influence>;

struct MovingSurface {
  Mesh mesh;                   // with no skin and no morph targets
  std::vector<Movers> movers;  // of each vertex
};

/// The meshes of these nodes, one after another.
[[nodiscard]] MovingSurface surface_of(const Model& model, std::span<const size_t> nodes);

/// Those of a point on one of its triangles, the strongest first.
[[nodiscard]] Movers movers_at(const MovingSurface& surface, const Foot& foot);

/// The nearest node at or above this one that a clip moves. Nodes that share it move as one.
[[nodiscard]] std::optional<size_t> driver_of(const Model& model, size_t node);

/// `motions` take each node from where it is at rest to where it is now.
[[nodiscard]] inline Vec3 moved(const Vec3& rest, const Movers& movers,
                                std::span<const Mat4> motions) {
  Vec3 sum(0);
  for (const auto& [node, weight] : movers) sum += rest * motions[node] * weight;
  return sum;
}

}  // namespace vatbake::sim
