#include "bake/scenery.h"

#include "sim/sample/bindings.h"
#include "sim/scene/deform.h"
#include "sim/scene/names.h"
#include "sim/scene/triangle_tree.h"

namespace vatbake::bake {
namespace {

constexpr size_t most_hulls = 256;       // of one collider, which may be a whole terrain
constexpr double hull_tolerance = 0.01;  // of the building's size

/// Takes the meshes of the chosen nodes, with all of the file's clips played together.
void take_colliders(const CollapseJob& job, Model& model, std::span<const std::string> patterns,
                    double size, std::vector<Motion>& motions, Scenery& scenery, Notes& notes) {
  Clip all;
  for (const Clip& clip : model.clips)
    all.tracks.insert(all.tracks.end(), clip.tracks.begin(), clip.tracks.end());
  sim::Timeline timeline{job.fps};
  add_clip(timeline, all, 0, duration_of(all), false);
  const std::vector<Mat4> start = world_transforms(model, all, 0);
  std::vector<bool> is_chosen;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    Node& node = model.nodes[i];
    is_chosen.push_back(matches_any(patterns, node.name) ||
                        (node.parent && is_chosen[*node.parent]));
    if (!node.mesh || !is_chosen[i]) continue;
    const Part& part = scenery.colliders.emplace_back(
        Part{node.name, deformed(model, i, start, node.morph_weights)});
    const Body& body = scenery.bodies.emplace_back(sim::make_bodies(
        std::span(&part, 1), {job.collision.tolerance.value_or(hull_tolerance * size), most_hulls},
        notes)[0]);
    motions.push_back(sim::follow(model, std::array{sim::Binding{i, start[i].inverse()}},
                                  {body.mass.center}, timeline));
    node.mesh.reset();
  }
}

Motion side_by_side(std::span<const Motion> motions, double fps) {
  Motion all{fps};
  for (const Motion& motion : motions) {
    all.frames = std::max(all.frames, motion.frames);
    all.pivots.push_back(motion.pivots[0]);
  }
  for (size_t frame = 0; frame < all.frames; ++frame) {
    for (const Motion& motion : motions)
      all.placements.push_back(frame == 0 ? Placement()
                                          : placement_at(motion, 0, static_cast<double>(frame)));
  }
  return all;
}

}  // namespace

Source read_with_scenery(const CollapseJob& job, Scenery& scenery, Notes& notes) {
  io::ModelFile file = io::read_model(job.input, job.import.read, notes);
  Model& model = file.model;
  const std::vector<std::string> names = node_names(model);
  check_patterns("colliders.nodes", job.colliders.nodes, names, notes);
  if (job.sockets != CollapseJob().sockets) check_patterns("sockets", job.sockets, names, notes);
  const std::vector<Mat4> world = world_transforms(model);
  for (size_t i = 0; i < names.size(); ++i) {
    if (!model.nodes[i].mesh && matches_any(job.sockets, names[i]))
      scenery.sockets.push_back({names[i], 0, world[i].translation(), factors_of(world[i]).turn});
  }
  std::vector<Motion> motions;
  const bool has_colliders = !job.colliders.nodes.empty() || !job.colliders.files.empty();
  const double size = has_colliders ? longest_side(bounds_of(parts_of(model))) : 0;
  if (has_colliders) take_colliders(job, model, job.colliders.nodes, size, motions, scenery, notes);
  scenery.own_colliders = scenery.colliders.size();
  for (const io::Path& path : job.colliders.files) {
    io::ModelFile other = io::read_model(path, job.import.read, notes);
    take_colliders(job, other.model, std::array<std::string, 1>{"*"}, size, motions, scenery,
                   notes);
    file.files.insert(file.files.end(), other.files.begin(), other.files.end());
  }
  scenery.motion = side_by_side(motions, job.fps);
  return source_of(std::move(file), job, notes);
}

void bind_sockets(std::span<Socket> sockets, std::span<const Part> pieces) {
  if (sockets.empty()) return;
  std::vector<TrianglePoints> triangles;
  std::vector<size_t> owners;
  for (size_t i = 0; i < pieces.size(); ++i) {
    for (const Triangle& triangle : pieces[i].mesh.triangles)
      triangles.push_back(corners_of(pieces[i].mesh, triangle));
    owners.resize(triangles.size(), i);
  }
  const TriangleTree tree(std::move(triangles));
  for (Socket& socket : sockets) socket.piece = owners[tree.nearest(socket.position).triangle];
}

}  // namespace vatbake::bake
