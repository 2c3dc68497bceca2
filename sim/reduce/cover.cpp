#include "sim/reduce/cover.h"

#include "sim/core/assert.h"
#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

constexpr double lift = 5e-5;         // of the model's size: how far off a face it is probed
constexpr double most_probes = 32;    // along a triangle's side
constexpr double probe_inset = 0.01;  // of the way to the centre, to keep probes off the edges

struct Solid {
  TriangleTree tree;
  Box3 box;

  /// Two rays must agree, as a piece that came cut may be open, or have clear faces.
  [[nodiscard]] bool holds(const Vec3& point) const {
    return box.intersects(point) && winding_of(tree.hits(point, slant)) > 0 &&
           winding_of(tree.hits(point, -slant)) > 0;
  }
};

std::vector<Solid> solids_of(const Mesh& mesh, const Palette& palette,
                             std::span<const uint32_t> pieces) {
  std::vector<std::vector<TrianglePoints>> faces(size_t{std::ranges::max(pieces)} + 1);
  std::vector<bool> is_clear(faces.size());
  for (size_t i = 0; i < pieces.size(); ++i) {
    faces[pieces[i]].push_back(corners_of(mesh, mesh.triangles[i]));
    if (palette.materials[mesh.triangles[i].material].alpha_mode != "OPAQUE")
      is_clear[pieces[i]] = true;
  }
  std::vector<Solid> solids;
  for (size_t piece = 0; piece < faces.size(); ++piece) {
    if (is_clear[piece]) faces[piece].clear();
    Box3 box;
    for (const TrianglePoints& corners : faces[piece]) box.extendBy(bounds_of(corners));
    solids.push_back({TriangleTree(std::move(faces[piece])), box});
  }
  return solids;
}

template <class Test>
bool holds_all_over(const TrianglePoints& corners, double spacing, Test test) {
  const auto& [a, b, c] = corners;
  const Vec3 center = center_of(corners);
  const double longest = std::max({(b - a).length(), (c - b).length(), (a - c).length()});
  const auto steps = static_cast<int>(std::clamp(std::ceil(longest / spacing), 1.0, most_probes));
  if (!test(center)) return false;
  for (int i = 0; i <= steps; ++i) {
    for (int k = 0; i + k <= steps; ++k) {
      const Vec3 point = a + ((b - a) * i + (c - a) * k) / steps;
      if (!test(mix(point, center, probe_inset))) return false;
    }
  }
  return true;
}

}  // namespace

std::vector<uint8_t> covered_triangles(const Mesh& mesh, const Palette& palette,
                                       std::span<const uint32_t> pieces, double spacing,
                                       const StayTogether& together) {
  VATBAKE_ASSERT(!pieces.empty() && pieces.size() == mesh.triangles.size());
  const std::vector<Solid> solids = solids_of(mesh, palette, pieces);
  std::vector<Box3> boxes;
  for (const Solid& solid : solids)
    boxes.push_back(solid.box.isEmpty() ? Box3(Vec3(0)) : solid.box);
  const BoxTree tree(boxes);
  const double height = lift * longest_side(bounds_of(mesh.positions));
  std::vector<uint8_t> is_covered(pieces.size());
  parallel_for(pieces.size(), 64, [&](size_t i) {
    const TrianglePoints corners = corners_of(mesh, mesh.triangles[i]);
    const Box3 reach = grown(bounds_of(corners), height);
    std::vector<const Solid*> near;
    tree.search(reach, [&](uint32_t other) {
      if (solids[other].box.intersects(reach) &&
          (other == pieces[i] || together(pieces[i], other, corners)))
        near.push_back(&solids[other]);
    });
    const auto is_in_solid = [&](const Vec3& point) {
      return std::ranges::any_of(near, [&](const Solid* solid) { return solid->holds(point); });
    };
    const Vec3 up = area_vector(corners).normalized() * height;
    const bool has_back = palette.materials[mesh.triangles[i].material].double_sided;
    is_covered[i] = static_cast<uint8_t>(holds_all_over(corners, spacing, [&](const Vec3& point) {
      return is_in_solid(point + up) && (!has_back || is_in_solid(point - up));
    }));
  });
  return is_covered;
}

}  // namespace vatbake::sim
