// What a collapse has besides pieces: colliders and sockets.
#pragma once

#include "bake/format/manifest.h"
#include "bake/fracture/dress.h"
#include "io/model/reader.h"
#include "sim/collapse/building.h"
#include "sim/collapse/projectiles.h"
#include "sim/fields/collider.h"

namespace vatbake::bake {

struct ScenerySettings {
  std::vector<std::string> collider_nodes;
  std::vector<io::Path> collider_files;
  std::vector<sim::Collider> collider_shapes;
  bool bakes_colliders = false;
  std::vector<std::string> sockets{"SOCKET_*"};
};

[[nodiscard]] Settings settings_of(ScenerySettings& scenery);

struct Scenery {
  std::vector<sim::MovingCollider> colliders;
  std::vector<Part> baked_colliders;  // the meshes of the first so many, where their paths start
  size_t own_baked = 0;  // of those, the model's own; the rest have the materials of `palette`
  Palette palette;
  std::vector<Socket> sockets;  // not yet bound to pieces
};

/// `others` are the models of the collider files. `tolerance` is that of the hulls, in metres.
[[nodiscard]] Scenery make_scenery(const io::ModelFile& file, const std::vector<Model>& others,
                                   const ScenerySettings& settings, double fps,
                                   const std::optional<double>& tolerance, Notes& notes);

/// Of the baked colliders, and then of the baked projectiles.
[[nodiscard]] std::vector<std::string> prop_names(const Scenery& scenery,
                                                  std::span<const sim::Projectile> projectiles);

/// Adds the meshes of the baked colliders, and then of the baked projectiles, which start at
/// `starts`.
void add_props(const Scenery& scenery, std::span<const sim::Projectile> projectiles,
               std::span<const Vec3> starts, Dressed& pieces);

/// Binds each socket to the piece whose surface is nearest.
void bind_sockets(std::span<Socket> sockets, std::span<const Part> pieces);

}  // namespace vatbake::bake
