#include "bake/format/reduce.h"

#include "bake/format/lods.h"
#include "sim/core/names.h"
#include "sim/reduce/cover.h"
#include "sim/settings/codecs.h"

namespace vatbake::bake {
namespace {

// Of the model's size.
constexpr double probe_spacing = 1.0 / 400;
constexpr double least_parting = 2e-5;

bool stay_together(const Bake& bake, size_t a, size_t b, const TrianglePoints& corners,
                   double tolerance) {
  if (bake.chips.holds(a) || bake.chips.holds(b)) return false;  // a take needs them whole
  const auto first =
      static_cast<size_t>(std::min(rest_frame_of(bake, a), rest_frame_of(bake, b)) + 1);
  // Backward, as most pairs end apart.
  for (size_t frame = bake.manifest.layout.frames; frame-- > first;) {
    for (const Vec3& corner : corners) {
      if ((played(bake, a, frame, corner) - played(bake, b, frame, corner)).length() > tolerance)
        return false;
    }
  }
  return true;
}

/// Each piece keeps a triangle, so that it can still be found in the mesh.
Mesh without_hidden(const Mesh& mesh, const Bake& bake) {
  const double size = longest_side(bounds_of(mesh.positions));
  const std::vector<uint32_t> pieces = pieces_of_triangles(mesh, bake.manifest);
  const std::vector<uint8_t> is_hidden =
      sim::covered_triangles(mesh, bake.palette, pieces, probe_spacing * size,
                             [&](size_t a, size_t b, const TrianglePoints& corners) {
                               return stay_together(bake, a, b, corners, least_parting * size);
                             });
  std::vector<bool> is_seen(bake.manifest.layout.pieces);
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (is_hidden[i] == 0) is_seen[pieces[i]] = true;
  }
  std::vector<Triangle> kept;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (is_hidden[i] == 0 || !is_seen[pieces[i]]) kept.push_back(mesh.triangles[i]);
    is_seen[pieces[i]] = true;
  }
  return with_triangles(mesh, std::move(kept));
}

/// A LOD shows the main mesh's materials, so it can have no other.
void drop_unshared_materials(Mesh& lod, const Mesh& main) {
  const std::vector<uint32_t> shared = materials_of(main);
  std::erase_if(lod.triangles, [&](const Triangle& triangle) {
    return !std::ranges::binary_search(shared, triangle.material);
  });
  lod = with_triangles(lod, lod.triangles);
}

/// The rubble keeps some buried faces, to be safe, but must have none that the last frame lacks.
void cull_rubble(Bake& bake) {
  const Mesh heap = posed_mesh(bake, static_cast<double>(bake.manifest.layout.frames - 1));
  const TriangleTree tree(triangles_of(heap));
  const double gap = least_parting * longest_side(bounds_of(bake.mesh.positions));
  Mesh& rubble = bake.rubble.mesh;
  std::erase_if(rubble.triangles, [&](const Triangle& triangle) {
    return std::ranges::any_of(corners_of(rubble, triangle), [&](const Vec3& corner) {
      return tree.nearest(corner).distance > gap;
    });
  });
  rubble = with_triangles(rubble, rubble.triangles);
}

void cull_hidden(Bake& bake, Notes& notes) {
  if (bake.manifest.mode != Mode::rigid)
    return notes.warn("nothing_culled",
                      "--cull-hidden works on rigid pieces, and this mesh bends.");
  const size_t before = bake.mesh.triangles.size();
  bake.mesh = without_hidden(bake.mesh, bake);
  for (Lod& lod : bake.lods) {
    lod.mesh = without_hidden(lod.mesh, bake);
    drop_unshared_materials(lod.mesh, bake.mesh);
  }
  if (!bake.rubble.mesh.triangles.empty()) cull_rubble(bake);
  const size_t culled = before - bake.mesh.triangles.size();
  notes.info("culled_hidden",
             fmt::format("Left out {} of {}, which never come into view.", culled,
                         counted(before, "triangle")),
             culled);
}

}  // namespace

Settings settings_of(ReduceSettings& reduce) {
  using namespace codec;
  return {
      {"mesh.lods", "--lods", reduce.lods, whole<size_t>(1, most_lods),
       "How many meshes share the textures. Each has about half the triangles of the one before, "
       "and the kits switch between them by distance."},
      {"mesh.cull_hidden", "--cull-hidden", reduce.culls_hidden, boolean(),
       "Leaves out faces that never come into view: those buried in their own piece, and those "
       "between pieces that never part."},
  };
}

Bake reduced(Bake bake, const ReduceSettings& settings, Notes& notes) {
  // From whole pieces, as a hole that is covered now might not be once its cover is simpler.
  bake.lods = make_lods(bake, settings.lods - 1);
  if (bake.lods.size() + 1 < settings.lods) {
    notes.warn("fewer_lods",
               fmt::format("There are only {} of the {} LODs, as the mesh has too few triangles.",
                           bake.lods.size() + 1, settings.lods));
  }
  if (settings.culls_hidden) cull_hidden(bake, notes);
  if (!bake.lods.empty()) bake.manifest.bounds = played_bounds(bake, true);
  return bake;
}

}  // namespace vatbake::bake
