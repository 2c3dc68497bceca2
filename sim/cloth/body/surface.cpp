#include "sim/cloth/body/surface.h"

namespace vatbake::sim {

MovingSurface surface_of(const Model& model, std::span<const size_t> nodes) {
  const std::vector<Mat4> world = world_transforms(model);
  MovingSurface surface;
  for (const size_t index : nodes) {
    const Node& node = model.nodes[index];
    append(surface.mesh, deformed(model, index, world, node.morph_weights));
    for (Movers& movers : influences_of(model.meshes[node.mesh.value()])) {
      if (!node.skin) movers.clear();
      for (Influence& each : movers) each.joint = model.skins[*node.skin].joints[each.joint];
      surface.movers.push_back(movers.empty() ? Movers{{index, 1}} : std::move(movers));
    }
  }
  return surface;
}

Movers movers_at(const MovingSurface& surface, const Foot& foot) {
  Movers sums;
  for (int k = 0; k < 3; ++k) {
    if (foot.weights[k] <= 0) continue;
    const uint32_t vertex = surface.mesh.triangles[foot.triangle].corners[static_cast<size_t>(k)];
    for (const auto& [node, weight] : surface.movers[vertex]) {
      const auto same = std::ranges::find(sums, node, &Influence::joint);
      (same == sums.end() ? sums.emplace_back(Influence{node}) : *same).weight +=
          weight * foot.weights[k];
    }
  }
  double total = 0;
  for (const Influence& each : sums) total += each.weight;
  for (Influence& each : sums) each.weight /= total;
  std::ranges::stable_sort(sums, std::greater(), &Influence::weight);
  return sums;
}

std::optional<size_t> driver_of(const Model& model, size_t node) {
  const auto moves_it = [&](const Clip& clip) {
    return std::ranges::any_of(clip.tracks, [&](const Track& track) {
      return track.node == node && track.property != Property::morph;
    });
  };
  const std::optional<size_t>& parent = model.nodes[node].parent;
  if (std::ranges::any_of(model.clips, moves_it)) return node;
  return parent ? driver_of(model, *parent) : std::nullopt;
}

}  // namespace vatbake::sim
