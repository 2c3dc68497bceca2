#include "sim/scene/model.h"

#include <map>
#include <utility>

namespace vatbake {

std::vector<Mat4> world_transforms(const Model& model) {
  std::vector<Mat4> world;
  world.reserve(model.nodes.size());
  for (const Node& node : model.nodes) {
    world.push_back(node.parent ? node.local * world[*node.parent] : node.local);
  }
  return world;
}

std::vector<Part> parts_of(const Model& model) {
  const std::vector<Mat4> world = world_transforms(model);
  std::vector<Part> parts;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const Node& node = model.nodes[i];
    if (node.mesh) parts.push_back({node.name, transformed(model.meshes[*node.mesh], world[i])});
  }
  return parts;
}

Model model_of(std::vector<Part> parts, Palette palette) {
  Model model{.palette = std::move(palette)};
  for (Part& part : parts) {
    model.nodes.push_back({.name = std::move(part.name), .mesh = model.meshes.size()});
    model.meshes.push_back(std::move(part.mesh));
  }
  return model;
}

Box3 bounds_of(std::span<const Part> parts) {
  Box3 box;
  for (const Part& part : parts) box.extendBy(bounds_of(part.mesh.positions));
  return box;
}

size_t triangle_count(std::span<const Part> parts) {
  size_t count = 0;
  for (const Part& part : parts) count += part.mesh.triangles.size();
  return count;
}

std::vector<std::string> names_of(std::span<const Part> parts) {
  std::vector<std::string> names;
  for (const Part& part : parts) names.push_back(part.name);
  return names;
}

UsedPalette used_palette(const Model& model) {
  const auto& [materials, images] = model.palette;
  std::vector<bool> is_used(materials.size());
  for (const Mesh& mesh : model.meshes) {
    for (const Triangle& triangle : mesh.triangles) is_used[triangle.material] = true;
  }
  UsedPalette used;
  std::map<size_t, size_t> new_image;
  for (size_t i = 0; i < materials.size(); ++i) {
    used.new_index.push_back(static_cast<uint32_t>(used.palette.materials.size()));
    if (!is_used[i]) continue;
    for (TextureMap& map : used.palette.materials.emplace_back(materials[i]).maps) {
      const auto [entry, is_new] = new_image.try_emplace(map.image, used.palette.images.size());
      if (is_new) used.palette.images.push_back(images[map.image]);
      map.image = entry->second;
    }
  }
  return used;
}

}  // namespace vatbake
