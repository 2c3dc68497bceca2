#include "bake/collapse/encode.h"

#include "bake/collapse/chips.h"
#include "io/image/surface_colors.h"
#include "sim/collapse/rubble.h"
#include "sim/core/names.h"
#include "sim/settings/codecs.h"

namespace vatbake::bake {
namespace {

constexpr double camera_room = 0.08;  // of the model's size; a smaller hollow is never looked into

Vec3 average_color(const Mesh& mesh, const io::SurfaceColors& colors) {
  Vec3 sum(0);
  double area = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const double own = area_vector(corners_of(mesh, triangle)).length();
    sum += xyz(colors.at(mesh, triangle, Vec3(1.0 / 3))) * own;
    area += own;
  }
  return area > 0 ? sum / area : Event().color;
}

void color_events(std::span<Event> events, const Dressed& pieces) {
  if (events.empty()) return;
  const io::SurfaceColors colors(pieces.palette);
  for (Event& event : events) event.color = average_color(pieces.parts[event.piece].mesh, colors);
}

}  // namespace

Settings settings_of(RubbleSettings& rubble) {
  using namespace codec;
  return {
      {"rubble.on", "--rubble", rubble.is_on, boolean(),
       "Also writes all that stands and lies at the end as one static mesh, without its buried "
       "faces and with collision hulls. The debris then lands on the ground and settles."},
      {"rubble.hulls", rubble.hulls, whole<size_t>(0, 256),
       "The most convex hulls that the rubble's collision has. More follow it more closely."},
  };
}

Bake encode_collapse(Dressed pieces, const sim::Outcome& outcome, std::vector<Event> events,
                     const sim::Chips& chips, const Scenery& scenery,
                     const std::vector<sim::Projectile>& projectiles,
                     const PackSettings& settings) {
  std::vector<Socket> sockets = scenery.sockets;
  bind_sockets(sockets, pieces.parts);
  color_events(events, pieces);
  const ColumnRange chip_columns{pieces.parts.size(), chips.bodies.size()};
  std::ranges::move(dressed_chips(chips, pieces.parts), std::back_inserter(pieces.parts));
  add_props(scenery, projectiles, outcome.thrown.pivots, pieces);
  Bake bake = pack(std::move(pieces.parts), std::move(pieces.palette), outcome.motion,
                   outcome.backdrop, settings);
  bake.chips = chip_columns;
  bake.events = std::move(events);
  bake.manifest.sockets = std::move(sockets);
  for (Event& event : bake.events) event.position -= bake.manifest.origin;
  for (Socket& socket : bake.manifest.sockets) socket.position -= bake.manifest.origin;
  return bake;
}

Bake with_rubble(Bake bake, const RubbleSettings& settings, Notes& notes) {
  const Manifest& manifest = bake.manifest;
  const size_t last = manifest.layout.frames - 1;
  const double ground = manifest.backdrop.ground_level.value();
  const Mesh heap = posed_mesh(bake, static_cast<double>(last));
  Mesh mesh = with_triangles(
      heap, sim::exposed_triangles(heap, bake.palette, ground,
                                   camera_room * longest_side(bounds_of(bake.mesh.positions))));
  if (mesh.triangles.empty()) {
    notes.warn("no_rubble",
               "There is no rubble, as nothing is left above the ground. Use --floor ground and "
               "--debris settle.");
    return bake;
  }
  std::ranges::fill(mesh.uv_sets[manifest.lookup_uv], lookup_uv(0));
  bake.rubble = {without_repeated_vertices(mesh)};
  for (const Polytope& hull : sim::heap_hulls(slabs_in(bake, last), ground, settings.hulls))
    bake.rubble.hulls.push_back(mesh_of(hull));
  notes.info("rubble",
             fmt::format("The rubble has {} of the bake's {}, and {}.", mesh.triangles.size(),
                         counted(bake.mesh.triangles.size(), "triangle"),
                         counted(bake.rubble.hulls.size(), "hull")),
             mesh.triangles.size());
  return bake;
}

}  // namespace vatbake::bake
