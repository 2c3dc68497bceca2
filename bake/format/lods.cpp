#include "bake/format/lods.h"

#include "sim/fracture/shell/weld.h"
#include "sim/reduce/cover.h"
#include "sim/reduce/junctions.h"
#include "sim/reduce/simplifier.h"

namespace vatbake::bake {
namespace {

constexpr size_t fewest_triangles = 4;
constexpr size_t poses_kept = 8;       // of a mesh that bends, so that joints and folds keep theirs
constexpr double inside_weight = 0.1;  // of a face that shows only on tumbling debris
constexpr double unseen_angle = 2e-3;  // radians: two pixels, at 1080p and 60 degrees
constexpr double nearest_switch = 2;   // times the model's size
constexpr double rounding = 2e-3;      // of the model's size: how far textures may part one point

/// What a simplifier starts from.
struct Groundwork {
  Mesh mesh;
  std::vector<std::vector<Vec3>> poses;
  std::vector<uint32_t> places;
  std::vector<double> weights;
};

Groundwork rigid_groundwork(Mesh mesh, const Bake& bake) {
  const Box3 bounds = bounds_of(mesh.positions);
  const double tolerance = sim::weld_tolerance(bounds);
  const std::vector<uint8_t> is_inside = sim::covered_triangles(
      mesh, bake.palette, pieces_of_triangles(mesh, bake.manifest), longest_side(bounds) / 8,
      [](size_t, size_t, const TrianglePoints&) { return true; });
  const std::vector<uint32_t> same = sim::weld(mesh.positions, tolerance);
  for (size_t i = 0; i < same.size(); ++i) mesh.positions[i] = mesh.positions[same[i]];
  std::vector<uint32_t> from;
  Groundwork work{sim::without_t_junctions(std::move(mesh), tolerance, from)};
  work.poses = {work.mesh.positions};
  work.places = sim::weld(work.mesh.positions, 0);
  for (const uint32_t whole : from)
    work.weights.push_back(is_inside[whole] != 0 ? inside_weight : 1);
  return work;
}

/// Vertices that meet at rest but part later, as lips do, are not one point.
Groundwork bending_groundwork(const Bake& bake) {
  Groundwork work{bake.mesh, {bake.mesh.positions}};
  const size_t frames = bake.manifest.layout.frames;
  for (size_t i = 0; i < poses_kept; ++i) {
    const size_t frame = (2 * i + 1) * frames / (2 * poses_kept);
    work.poses.push_back(posed_mesh(bake, static_cast<double>(frame)).positions);
  }
  const Box3 bounds = bounds_of(work.poses[0]);
  const auto stay_one = [&](uint32_t a, uint32_t b) {
    return std::ranges::all_of(work.poses, [&](const std::vector<Vec3>& pose) {
      return (pose[a] - pose[b]).length() < rounding * longest_side(bounds);
    });
  };
  work.places = sim::weld(work.poses[0], sim::weld_tolerance(bounds));
  std::vector<std::vector<uint32_t>> found(work.places.size());
  for (uint32_t i = 0; i < work.places.size(); ++i) {
    std::vector<uint32_t>& there = found[work.places[i]];
    const auto twin =
        std::ranges::find_if(there, [&](uint32_t other) { return stay_one(i, other); });
    work.places[i] = twin == there.end() ? there.emplace_back(i) : *twin;
  }
  work.weights.assign(work.mesh.triangles.size(), 1);
  return work;
}

size_t lookup_sets(const Manifest& manifest) {
  return manifest.mode == Mode::bone ? 2 : 1;
}

Mesh without_lookups(Mesh mesh, const Manifest& manifest) {
  const auto first = mesh.uv_sets.begin() + static_cast<std::ptrdiff_t>(manifest.lookup_uv);
  mesh.uv_sets.erase(first, first + static_cast<std::ptrdiff_t>(lookup_sets(manifest)));
  return mesh;
}

/// A rigid triangle stays with its piece. Otherwise a corner moves as the point that it went to.
Mesh mesh_of_facets(std::span<const sim::LodFacet> facets, const Groundwork& work,
                    const Manifest& manifest) {
  const Mesh& first = work.mesh;
  Mesh mesh;
  mesh.uv_sets.resize(first.uv_sets.size());
  mesh.color_sets.resize(first.color_sets.size());
  for (const auto& [corners, triangle] : facets) {
    const auto at = static_cast<uint32_t>(mesh.positions.size());
    mesh.triangles.push_back({{at, at + 1, at + 2}, first.triangles[triangle].material});
    for (const auto& [place, shading, paint] : corners) {
      const uint32_t own = work.places[shading] == place ? shading : place;
      const uint32_t leader =
          manifest.mode == Mode::rigid ? first.triangles[triangle].corners[0] : own;
      mesh.positions.push_back(first.positions[own]);
      mesh.normals.push_back(first.normals[shading]);
      if (!first.tangents.empty()) mesh.tangents.push_back(first.tangents[shading]);
      for (size_t set = 0; set < first.uv_sets.size(); ++set) {
        const bool is_lookup =
            set >= manifest.lookup_uv && set < manifest.lookup_uv + lookup_sets(manifest);
        mesh.uv_sets[set].push_back(first.uv_sets[set][is_lookup ? leader : paint]);
      }
      for (size_t set = 0; set < first.color_sets.size(); ++set)
        mesh.color_sets[set].push_back(first.color_sets[set][paint]);
    }
  }
  return without_repeated_vertices(mesh);
}

/// The mesh less its chips, and then each chip, from the largest.
std::pair<Mesh, std::vector<Mesh>> apart_from_chips(const Bake& bake) {
  if (bake.chips.count == 0) return {bake.mesh, {}};
  const std::vector<uint32_t> pieces = pieces_of_triangles(bake.mesh, bake.manifest);
  std::vector<Triangle> rest;
  std::vector<std::vector<Triangle>> by_chip(bake.chips.count);
  for (size_t i = 0; i < pieces.size(); ++i)
    (bake.chips.holds(pieces[i]) ? by_chip[pieces[i] - bake.chips.first] : rest)
        .push_back(bake.mesh.triangles[i]);
  std::vector<Mesh> chips;
  for (std::vector<Triangle>& own : by_chip)
    chips.push_back(with_triangles(bake.mesh, std::move(own)));
  std::ranges::stable_sort(chips, std::greater(), [](const Mesh& chip) {
    return bounds_of(chip.positions).size().length();
  });
  return {with_triangles(bake.mesh, std::move(rest)), std::move(chips)};
}

}  // namespace

std::vector<Lod> make_lods(const Bake& bake, size_t count) {
  if (count == 0) return {};
  const auto [body, chips] = apart_from_chips(bake);
  const Groundwork work =
      bake.manifest.mode == Mode::rigid ? rigid_groundwork(body, bake) : bending_groundwork(bake);
  sim::Simplifier simplifier(without_lookups(work.mesh, bake.manifest), work.poses, work.places,
                             work.weights);
  std::vector<Lod> lods;
  double distance = nearest_switch / 2 * bounds_of(body.positions).size().length();
  for (size_t most = bake.mesh.triangles.size() / 2; lods.size() < count; most /= 2) {
    Mesh mesh = body;
    if (body.triangles.size() > most) {
      simplifier.reduce_to(most);
      mesh = mesh_of_facets(simplifier.facets(), work, bake.manifest);
    } else {
      for (const Mesh& chip : chips) {
        if (mesh.triangles.size() + chip.triangles.size() <= most) append(mesh, chip);
      }
    }
    if (mesh.triangles.size() < fewest_triangles) break;
    distance = std::max(2 * distance, simplifier.error() / unseen_angle);
    lods.push_back({std::move(mesh), distance});
  }
  return lods;
}

}  // namespace vatbake::bake
