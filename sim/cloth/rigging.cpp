#include "sim/cloth/rigging.h"

#include <fmt/core.h>

#include "sim/cloth/fit/skinning.h"
#include "sim/core/assert.h"
#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

/// The index of the item, which is added if it is new.
size_t place_in(std::vector<size_t>& list, size_t item) {
  if (std::ranges::count(list, item) == 0) list.push_back(item);
  return static_cast<size_t>(std::ranges::find(list, item) - list.begin());
}

/// `joints` gains the nodes that are the problem's given bones, the anchor first.
SkinProblem problem_of(const Garment& garment, const MeshCarrier& carrier,
                       std::span<const Shot> shots, std::span<const ClothTake> takes,
                       std::vector<size_t>& joints) {
  const Mesh& mesh = garment.visible.mesh;
  SkinProblem problem{mesh.positions, mesh.normals, garment.visible.movers};
  joints = {garment.anchor};
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    problem.is_pinned.push_back(carrier.is_pinned(i));
    for (Influence& each : problem.given[i]) each.joint = place_in(joints, each.joint);
  }
  for (size_t i = 0; i < shots.size(); ++i) {
    const Puppet puppet(garment, shots[i]);
    const size_t first = problem.frames.size();
    problem.frames.resize(first + shots[i].frames);
    parallel_for(shots[i].frames, 4, [&](size_t frame) {
      SkinFrame& now = problem.frames[first + frame];
      now = {takes[i].frames[frame], carrier.mesh_at(takes[i].frames[frame]).normals};
      const std::vector<Mat4> motions = puppet.motions(static_cast<double>(frame) * shots[i].step);
      for (const size_t node : joints) now.given.push_back(motions[node]);
    });
  }
  return problem;
}

std::optional<size_t> skin_with(const Model& model, size_t joint) {
  for (size_t i = 0; i < model.skins.size(); ++i) {
    if (std::ranges::count(model.skins[i].joints, joint) > 0) return i;
  }
  return std::nullopt;
}

/// A skinned mesh's own node moves nothing, so the cloth gets a node at the top. Its old node
/// stays as a joint, unless the joint above it can stand in for it.
size_t unhang(Model& model, size_t index, std::span<size_t> joints) {
  const Node old = model.nodes[index];
  if (old.skin) return index;
  const bool is_needed = std::ranges::count(model.nodes, index, &Node::parent) > 0 ||
                         std::ranges::any_of(model.clips, [&](const Clip& clip) {
                           return std::ranges::count(clip.tracks, index, &Track::node) > 0;
                         });
  const bool has_stand_in = old.parent && skin_with(model, *old.parent);
  if (has_stand_in) std::ranges::replace(joints, index, is_needed ? index : *old.parent);
  const Node top{.name = old.name, .mesh = old.mesh};
  if (!is_needed && std::ranges::count(joints, index) == 0) {
    model.nodes[index] = top;
    return index;
  }
  model.nodes[index].name += "_root";
  model.nodes[index].mesh.reset();
  model.nodes.push_back(top);
  return model.nodes.size() - 1;
}

/// The character's own skin, if it has all these joints that are in any and was bound at rest.
size_t skin_for(Model& model, std::span<const size_t> joints, std::span<const Mat4> world) {
  const std::optional<size_t> own = skin_with(model, joints[0]);
  bool fits = own.has_value();
  for (size_t i = 0; fits && i < model.skins[*own].joints.size(); ++i) {
    const Skin& skin = model.skins[*own];
    const Mat4 shape = bind_shape(skin, world);
    const double scale = Vec3(shape[0][0], shape[0][1], shape[0][2]).length();
    fits = std::ranges::count(joints, skin.joints[i]) == 0 ||
           (skin.inverse_binds[i] * world[skin.joints[i]]).equalWithAbsError(shape, 1e-4 * scale);
  }
  if (fits) return *own;
  model.skins.emplace_back();
  return model.skins.size() - 1;
}

/// `weights` are on `joints`, for the vertices of all these nodes in turn.
void skin_cloth(Model& model, std::span<const size_t> nodes, std::vector<Mesh> at_rest,
                std::span<const size_t> joints, std::span<const Movers> weights) {
  const std::vector<Mat4> world = world_transforms(model);
  const size_t index = skin_for(model, joints, world);
  Skin& skin = model.skins[index];
  const Mat4 shape = skin.joints.empty() ? Mat4() : bind_shape(skin, world);
  std::vector<size_t> slots;
  for (const size_t joint : joints) {
    slots.push_back(place_in(skin.joints, joint));
    if (slots.back() == skin.inverse_binds.size())
      skin.inverse_binds.push_back(shape * world[joint].inverse());
  }
  for (size_t i = 0; i < nodes.size(); ++i) {
    Mesh mesh = transformed(std::move(at_rest[i]), shape.inverse());
    std::vector<Movers> own(weights.begin(), weights.begin() + std::ssize(mesh.positions));
    weights = weights.subspan(own.size());
    for (Movers& movers : own) {
      for (Influence& each : movers) each.joint = slots[each.joint];
    }
    set_influences(mesh, std::move(own));
    model.meshes[model.nodes[nodes[i]].mesh.value()] = std::move(mesh);
    model.nodes[nodes[i]].skin = index;
  }
}

/// Each is named after the cloth's node, and has the axes of its parent, which is the first joint.
void add_bones(Model& model, size_t cloth, std::span<const Vec3> pivots,
               std::vector<size_t>& joints) {
  const Mat4 to_parent = world_transforms(model)[joints[0]].inverse();
  int number = 0;
  for (const Vec3& pivot : pivots) {
    std::string name;
    do {
      name = fmt::format("{}_bone_{}", model.nodes[cloth].name, ++number);
    } while (std::ranges::count(model.nodes, name, &Node::name) > 0);
    joints.push_back(model.nodes.size());
    model.nodes.push_back({name, joints[0], compose(pivot * to_parent)});
  }
}

/// `motions` has the shot's frames. Its first `given` bones are not keyed.
Clip keyed_clip(const Model& model, const Shot& shot, std::span<const size_t> joints, size_t given,
                std::span<const std::vector<Mat4>> motions) {
  Clip clip = *shot.clip;
  const std::vector<Mat4> rest = world_transforms(model);
  for (size_t bone = given; bone < joints.size(); ++bone) {
    std::array tracks{Track{joints[bone], Property::move}, Track{joints[bone], Property::turn}};
    for (size_t key = 0; key < shot.frames + (shot.loops ? 1 : 0); ++key) {
      const std::vector<Mat4>& now = motions[key % shot.frames];
      const Transform local =
          factors_of(rest[joints[bone]] * now[bone] * (rest[joints[0]] * now[0]).inverse());
      for (Track& track : tracks) add_key(track, static_cast<double>(key) * shot.step, local);
    }
    clip.tracks.insert(clip.tracks.end(), tracks.begin(), tracks.end());
  }
  return clip;
}

/// Measured on the finished model, as an engine would play it.
double fit_error(const Model& model, std::span<const size_t> nodes, const Clip& clip,
                 const Shot& shot, const ClothTake& take) {
  std::vector<double> errors(shot.frames);
  parallel_for(shot.frames, 4, [&](size_t frame) {
    const std::vector<Mat4> world =
        world_transforms(model, clip, static_cast<double>(frame) * shot.step);
    size_t vertex = 0;
    for (const size_t node : nodes) {
      for (const Vec3& place : deformed(model, node, world, {}).positions)
        errors[frame] = std::max(errors[frame], (place - take.frames[frame][vertex++]).length());
    }
  });
  return std::ranges::max(errors);
}

}  // namespace

Model with_cloth_bones(const Garment& garment, const MeshCarrier& carrier,
                       std::span<const Shot> shots, std::span<ClothTake> takes, size_t most_bones) {
  VATBAKE_ASSERT(shots.size() == takes.size());
  std::vector<size_t> joints;
  const FittedSkin fitted =
      fit_skin(problem_of(garment, carrier, shots, takes, joints), most_bones);
  const size_t given = joints.size();
  Model model = garment.model;
  std::vector<size_t> nodes;
  std::vector<Mesh> at_rest;
  for (const size_t node : garment.nodes) {
    at_rest.push_back(surface_of(garment.model, std::span(&node, 1)).mesh);
    nodes.push_back(unhang(model, node, joints));
  }
  add_bones(model, nodes[0], fitted.pivots, joints);
  skin_cloth(model, nodes, std::move(at_rest), joints, fitted.weights);
  std::span motions(fitted.motions);
  for (size_t i = 0; i < shots.size(); ++i) {
    const auto old = std::ranges::find(model.clips, shots[i].clip->name, &Clip::name);
    Clip& clip = old == model.clips.end() ? model.clips.emplace_back() : *old;
    clip = keyed_clip(model, shots[i], joints, given, motions);
    takes[i].report.fit_error = fit_error(model, nodes, clip, shots[i], takes[i]);
    motions = motions.subspan(shots[i].frames);
  }
  return model;
}

}  // namespace vatbake::sim
