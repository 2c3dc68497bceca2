#include "bake/collapse/chips.h"

#include "sim/core/limits.h"
#include "sim/core/parallel.h"
#include "sim/geometry/distance.h"

namespace vatbake::bake {

sim::Chips break_off_chips(const Pieces& pieces, const std::vector<Body>& bodies,
                           const std::vector<Bond>& bonds, const sim::Outcome& outcome,
                           const Scenery& scenery, const sim::CollapseSettings& collapse,
                           size_t count, uint64_t seed, Notes& notes) {
  if (count == 0) return {};
  enforce(piece_limit, pieces.parts.size() + count, Fault::usage);
  sim::ChipSources sources{pieces.parts, pieces.made_of, {}, bonds};
  for (const Part& piece : pieces.parts) {
    sources.is_clear.push_back(
        std::ranges::any_of(piece.mesh.triangles, [&](const Triangle& triangle) {
          return triangle.material != pieces.inside_material() &&
                 is_see_through(pieces.palette.materials[triangle.material]);
        }));
  }
  const sim::ChipWorld world{bodies,
                             outcome.motion,
                             scenery.colliders,
                             ground_of(collapse.floor.kind, outcome.backdrop),
                             outcome.backdrop.ground_level.value(),
                             collapse.physics.gravity_scale * earth_gravity};
  sim::Chips chips = make_chips(sources, world, count, seed);
  if (chips.bodies.empty())
    notes.warn("no_chips", "There are no chips, as no pieces part or land above the ground.");
  return chips;
}

std::vector<Part> dressed_chips(const sim::Chips& chips, std::span<const Part> pieces) {
  std::vector<Part> parts(chips.bodies.size());
  parallel_for(parts.size(), 8, [&](size_t i) {
    const Mesh& parent = pieces[chips.parents[i]].mesh;
    const Vec3& center = chips.bodies[i].mass.center;
    const Triangle& like =
        *std::ranges::min_element(parent.triangles, {}, [&](const Triangle& triangle) {
          return (nearest_on_triangle(corners_of(parent, triangle), center) - center).length2();
        });
    const Vec3 weights = barycentric(corners_of(parent, like),
                                     nearest_on_triangle(corners_of(parent, like), center));
    Mesh mesh = mesh_of(chips.bodies[i].hulls[0]);
    for (Triangle& triangle : mesh.triangles) triangle.material = like.material;
    for (const auto& set : parent.uv_sets)
      mesh.uv_sets.emplace_back(mesh.positions.size(), blend(set, like, weights));
    for (const auto& set : parent.color_sets)
      mesh.color_sets.emplace_back(mesh.positions.size(),
                                   Vec4f(Vec3f(xyz(blend(set, like, weights)))));
    parts[i] = {fmt::format("chip_{}", i), std::move(mesh)};
  });
  return parts;
}

}  // namespace vatbake::bake
