#include "samples/figure.h"

#include <fmt/core.h>

#include <map>

#include "samples/shapes.h"
#include "sim/scene/deform.h"

namespace vatbake::samples {

Mesh limb_mesh(const Vec3& from, const Vec3& to, const Vec2& radii, uint32_t material,
               double depth) {
  const double length = (to - from).length();
  const double bevel = std::min(0.5 * std::min(radii.x, radii.y), 0.25 * length);
  const Mesh upright =
      loft({ring(0.6 * radii.x, -bevel / 2, 8), ring(radii.x, bevel, 8),
            ring(radii.y, length - bevel, 8), ring(0.6 * radii.y, length + bevel / 2, 8)},
           material);
  const Quat flip = to.y < from.y ? axis_angle({1, 0, 0}, pi) : Quat();
  return transformed(
      upright, compose(from, turn_onto(rotate(flip, {0, 1, 0}), to - from) * flip, {1, 1, depth}));
}

Figure::Figure(std::vector<Material> materials) {
  model_.palette.materials = std::move(materials);
}

size_t Figure::index_of(const std::string& bone) const {
  return static_cast<size_t>(std::ranges::find(model_.nodes, bone, &Node::name) -
                             model_.nodes.begin());
}

void Figure::bone(const std::string& name, const std::string& parent, const Vec3& at) {
  const std::optional<size_t> above =
      parent.empty() ? std::nullopt : std::optional(index_of(parent));
  model_.nodes.push_back({name, above, compose(above ? at - places_.at(*above) : at)});
  places_.push_back(at);
}

void Figure::chain(const std::string& name, const std::string& side, const std::string& parent,
                   const std::vector<Vec3>& points, const Vec2& radii, uint32_t material) {
  const size_t links = points.size() - 1;
  const auto radius = [&](size_t i) {
    return mix(radii.x, radii.y, static_cast<double>(i) / static_cast<double>(links));
  };
  for (size_t i = 0; i <= links; ++i) {
    const std::string own = i == links ? fmt::format("{}_end{}", name, side)
                                       : fmt::format("{}_{}{}", name, i + 1, side);
    bone(own, i == 0 ? parent : std::string(model_.nodes.back().name), points[i]);
    if (i < links) limb(own, points[i], points[i + 1], {radius(i), radius(i + 1)}, material);
  }
}

void Figure::attach(const std::string& bone, Mesh mesh, const std::string& second, double share) {
  std::vector<Influence> influences{{index_of(bone), 1 - share}};
  if (share > 0) influences.push_back({index_of(second), share});
  set_influences(mesh, std::vector(mesh.positions.size(), influences));
  append(mesh_, std::move(mesh));
}

void Figure::limb(const std::string& bone, const Vec3& from, const Vec3& to, const Vec2& radii,
                  uint32_t material, double depth) {
  attach(bone, limb_mesh(from, to, radii, material, depth));
}

void Figure::clip(const std::string& name, double duration,
                  const std::function<void(double, const Setter&)>& pose) {
  std::map<size_t, std::array<Track, 2>> tracks;
  for (const double time : frame_times(duration, 30)) {
    pose(duration > 0 ? time / duration : 0,
         [&](const std::string& bone, const Vec3& degrees, const Vec3& move) {
           const size_t node = index_of(bone);
           const Transform local{model_.nodes.at(node).local.translation() + move,
                                 from_euler(degrees * degree)};
           for (Track& track : tracks
                                   .try_emplace(node, std::array{Track{node, Property::move},
                                                                 Track{node, Property::turn}})
                                   .first->second)
             add_key(track, time, local);
         });
  }
  Clip& added = model_.clips.emplace_back(Clip{name});
  for (const auto& [node, pair] : tracks)
    added.tracks.insert(added.tracks.end(), pair.begin(), pair.end());
}

Model Figure::finish(const std::string& name) && {
  Skin& skin = model_.skins.emplace_back();
  for (size_t i = 0; i < places_.size(); ++i) {
    skin.joints.push_back(i);
    skin.inverse_binds.push_back(compose(-places_[i]));
  }
  model_.meshes = {std::move(mesh_)};
  model_.nodes.push_back({.name = name, .mesh = 0, .skin = 0});
  return std::move(model_);
}

}  // namespace vatbake::samples
