#include "bake/collapse/scenery.h"

#include "bake/job/file_codecs.h"
#include "sim/core/names.h"
#include "sim/fracture/hulls/bodies.h"
#include "sim/sample/bindings.h"
#include "sim/scene/deform.h"

namespace vatbake::bake {
namespace {

constexpr size_t most_hulls = 256;  // of one collider, which may be a whole terrain

// As multiples of the building's size.
constexpr double hull_tolerance = 0.01;
constexpr double plane_reach = 20;

/// Turns colliders that ride on one model's nodes into hulls with paths. All of the model's clips
/// play together.
class ColliderMaker {
 public:
  ColliderMaker(const Model& model, double fps, double tolerance, Notes& notes)
      : model_(model), timeline_{fps}, tolerance_(tolerance), notes_(notes) {
    for (const Clip& clip : model.clips)
      all_.tracks.insert(all_.tracks.end(), clip.tracks.begin(), clip.tracks.end());
    add_clip(timeline_, all_, 0, duration_of(all_), false);
    start_ = world_transforms(model, all_, 0);
  }

  /// Gives their meshes.
  std::vector<Part> add_nodes(std::span<const std::string> patterns, Scenery& scenery) const {
    const std::vector<bool> is_chosen =
        at_or_below(model_, [&](const std::string& name) { return matches_any(patterns, name); });
    std::vector<Part> parts;
    for (size_t i = 0; i < model_.nodes.size(); ++i) {
      const Node& node = model_.nodes[i];
      if (!node.mesh || !is_chosen[i]) continue;
      parts.push_back({node.name, deformed(model_, i, start_, node.morph_weights)});
      scenery.colliders.push_back(moving(parts.back(), i));
    }
    return parts;
  }

  void add_shape(const sim::Collider& shape, double reach, Scenery& scenery) const {
    const std::vector<std::string> names = node_names(model_);
    const auto node = static_cast<size_t>(std::ranges::find(names, shape.bone) - names.begin());
    Part part{shape.name, surface_of(shape, reach)};
    if (shape.bone.empty()) return scenery.colliders.push_back(moving(part, std::nullopt));
    if (node == names.size())
      throw Error(Fault::usage, "there is no node \"{}\" to carry a collider.{}", shape.bone,
                  did_you_mean(shape.bone, names));
    const Transform carrier = factors_of(start_[node]);
    part.mesh = transformed(std::move(part.mesh), compose(carrier.move, carrier.turn));
    scenery.colliders.push_back(moving(part, node));
  }

 private:
  [[nodiscard]] sim::MovingCollider moving(const Part& part, std::optional<size_t> node) const {
    Body body = sim::make_bodies(std::span(&part, 1), {tolerance_, most_hulls}, notes_)[0];
    Motion motion{timeline_.fps, 1, {body.mass.center}, {Placement()}};
    if (node) {
      motion = sim::follow(model_, std::array{sim::Binding{*node, start_[*node].inverse()}},
                           motion.pivots, timeline_);
      motion.at(0, 0) = {};  // exactly, where rounding left it all but so
    }
    return {std::move(body), std::move(motion)};
  }

  const Model& model_;
  Clip all_;
  sim::Timeline timeline_;
  std::vector<Mat4> start_;
  double tolerance_;
  Notes& notes_;
};

/// Adds parts that have a palette of their own. Engines tell materials by name, so no two share
/// one.
void add_parts(std::vector<Part> parts, Palette own, std::vector<Part>& all, Palette& palette) {
  for (Part& part : parts) {
    for (Triangle& triangle : part.mesh.triangles)
      triangle.material += static_cast<uint32_t>(palette.materials.size());
    all.push_back(std::move(part));
  }
  for (Material& material : own.materials) {
    for (TextureMap& map : material.maps) map.image += palette.images.size();
    while (std::ranges::count(palette.materials, material.name, &Material::name) > 0)
      material.name += "_2";
    palette.materials.push_back(std::move(material));
  }
  std::ranges::move(own.images, std::back_inserter(palette.images));
}

std::string ball_name(size_t index) {
  return fmt::format("projectile_{}", index);
}

std::vector<Socket> sockets_of(const Model& model, std::span<const std::string> patterns) {
  const std::vector<Mat4> world = world_transforms(model);
  std::vector<Socket> sockets;
  for (size_t i = 0; i < world.size(); ++i) {
    const Node& node = model.nodes[i];
    if (!node.mesh && matches_any(patterns, node.name))
      sockets.push_back({node.name, 0, world[i].translation(), factors_of(world[i]).turn});
  }
  return sockets;
}

}  // namespace

Settings settings_of(ScenerySettings& scenery) {
  using namespace codec;
  const auto suits_debris = [](const sim::Collider& shape) {
    return !shape.keeps_in && !shape.mirror;
  };
  return {
      {"colliders.nodes", "--collider", scenery.collider_nodes, patterns(),
       "Mesh nodes of the model that debris meets, and that are not pieces. They move as the "
       "model's clips have them."},
      Setting("colliders.files", scenery.collider_files, list_of(path()),
              "Further models that debris meets, such as the terrain or the house next door.")
          .unrecorded(),
      {"colliders.bake", scenery.bakes_colliders, boolean(),
       "Puts the collider nodes and the models of colliders.files into the bake, so that the game "
       "shows them moving."},
      Setting(
          "collider", scenery.collider_shapes,
          list_of(such_that(table_of<sim::Collider>(), "without inside or mirror", suits_debris)),
          "Spheres, capsules and planes that debris meets.")
          .shown_as("[[collider]]\nshape = \"sphere\"\nposition = [3, 0, 0]\nradius = 1"),
      {"sockets", scenery.sockets, patterns(),
       "Empty nodes that ride on their nearest piece, for the game to attach fire or smoke to."},
  };
}

Scenery make_scenery(const io::ModelFile& file, const std::vector<Model>& others,
                     const ScenerySettings& settings, double fps,
                     const std::optional<double>& tolerance, Notes& notes) {
  const Model& model = file.model;
  check_patterns("colliders.nodes", settings.collider_nodes, node_names(model), notes);
  if (settings.sockets != ScenerySettings().sockets)
    check_patterns("sockets", settings.sockets, node_names(model), notes);
  Scenery scenery{.sockets = sockets_of(model, settings.sockets)};
  if (settings.collider_nodes.empty() && others.empty() && settings.collider_shapes.empty())
    return scenery;

  const double size = longest_side(bounds_of(parts_of(model)));
  const double hull_error = tolerance.value_or(hull_tolerance * size);
  const ColliderMaker own(model, fps, hull_error, notes);
  std::vector<Part> parts = own.add_nodes(settings.collider_nodes, scenery);
  if (settings.bakes_colliders) scenery.baked_colliders = std::move(parts);
  scenery.own_baked = scenery.baked_colliders.size();
  for (const Model& other : others) {
    parts = ColliderMaker(other, fps, hull_error, notes).add_nodes({{"*"}}, scenery);
    if (settings.bakes_colliders)
      add_parts(std::move(parts), other.palette, scenery.baked_colliders, scenery.palette);
  }
  for (const sim::Collider& shape : settings.collider_shapes)
    own.add_shape(shape, plane_reach * size, scenery);
  return scenery;
}

std::vector<std::string> prop_names(const Scenery& scenery,
                                    std::span<const sim::Projectile> projectiles) {
  std::vector<std::string> names = names_of(scenery.baked_colliders);
  for (std::ptrdiff_t i = 0; i < std::ranges::count(projectiles, true, &sim::Projectile::is_baked);
       ++i)
    names.push_back(ball_name(static_cast<size_t>(i)));
  return names;
}

void add_props(const Scenery& scenery, std::span<const sim::Projectile> projectiles,
               std::span<const Vec3> starts, Dressed& pieces) {
  const auto others =
      scenery.baked_colliders.begin() + static_cast<std::ptrdiff_t>(scenery.own_baked);
  pieces.parts.insert(pieces.parts.end(), scenery.baked_colliders.begin(), others);
  add_parts({others, scenery.baked_colliders.end()}, scenery.palette, pieces.parts, pieces.palette);
  std::vector<Part> balls;
  for (const sim::Projectile& projectile : projectiles) {
    if (!projectile.is_baked) continue;
    const Vec3& start = starts[balls.size()];
    Mesh mesh = mesh_of(body_of(projectile, start).hulls[0]);
    for (size_t i = 0; i < mesh.positions.size(); ++i)
      mesh.normals[i] = (mesh.positions[i] - start).normalized();
    balls.push_back({ball_name(balls.size()), without_repeated_vertices(mesh)});
  }
  if (balls.empty()) return;
  const Material iron{.name = "projectile", .base_color{0.06F, 0.06F, 0.07F, 1}, .roughness = 0.5};
  add_parts(std::move(balls), {{iron}}, pieces.parts, pieces.palette);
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
