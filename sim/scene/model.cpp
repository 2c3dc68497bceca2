#include "sim/scene/model.h"

#include <map>
#include <utility>

#include "sim/scene/deform.h"

namespace vatbake {

std::vector<Mat4> world_transforms(const Model& model) {
  std::vector<Mat4> world;
  world.reserve(model.nodes.size());
  for (const Node& node : model.nodes) {
    world.push_back(node.parent ? node.local * world[*node.parent] : node.local);
  }
  return world;
}

Pose rest_pose(const Model& model) {
  Pose pose;
  for (const Node& node : model.nodes)
    pose.push_back(node.factors ? *node.factors : factors_of(node.local));
  return pose;
}

std::vector<std::string> node_names(const Model& model) {
  std::vector<std::string> names;
  for (const Node& node : model.nodes) names.push_back(node.name);
  return names;
}

void rescale(Model& model, double factor) {
  if (factor == 1) return;
  const auto scale_move = [&](Mat4& matrix) {
    for (int axis = 0; axis < 3; ++axis) matrix[3][axis] *= factor;
  };
  for (Node& node : model.nodes) {
    scale_move(node.local);
    if (node.factors) node.factors->move *= factor;
  }
  for (Mesh& mesh : model.meshes) mesh = transformed(std::move(mesh), Mat4().setScale(factor));
  for (Skin& skin : model.skins)
    std::for_each(skin.inverse_binds.begin(), skin.inverse_binds.end(), scale_move);
  for (Clip& clip : model.clips) {
    for (Track& track : clip.tracks) {
      if (track.property != Property::move) continue;
      for (float& value : track.values) value = static_cast<float>(value * factor);
    }
  }
}

std::vector<Part> parts_of(const Model& model) {
  const std::vector<Mat4> world = world_transforms(model);
  std::vector<Part> parts;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const Node& node = model.nodes[i];
    if (node.mesh) parts.push_back({node.name, deformed(model, i, world, node.morph_weights)});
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
