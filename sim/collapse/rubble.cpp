#include "sim/collapse/rubble.h"

#include <map>

#include "sim/core/parallel.h"
#include "sim/geometry/triangle_tree.h"

namespace vatbake::sim {
namespace {

constexpr int sight_lines = 96;
constexpr size_t direction_stride = 37;  // prime to their number, so that any few are spread out
constexpr double large_face = 1;         // of the room; the side of a face that gets every look
constexpr double grazing = 0.1;     // the cosine below which a face is too edge-on to be missed
constexpr int clump_grid = 12;      // cells along the heap's longest side
constexpr double most_waste = 1.5;  // air that joining two clumps may add, over what they hold

std::vector<Vec3> even_directions() {
  std::vector<Vec3> directions;
  for (int i = 0; i < sight_lines; ++i) {
    const double height = 1 - 2 * (i + 0.5) / sight_lines;
    const double angle = i * pi * (3 - std::sqrt(5.0));  // the golden angle
    const double across = std::sqrt(1 - height * height);
    directions.emplace_back(across * std::cos(angle), height, across * std::sin(angle));
  }
  return directions;
}

/// Its centre, and a point near each corner and near the middle of each edge.
std::array<Vec3, 7> spread_over(const TrianglePoints& corners) {
  std::array<Vec3, 7> points;
  points.fill(center_of(corners));
  for (size_t k = 0; k < 3; ++k) {
    points.at(1 + k) = mix(points[0], corners.at(k), 0.85);
    points.at(4 + k) = mix(points[0], (corners.at(k) + corners.at((k + 1) % 3)) / 2, 0.85);
  }
  return points;
}

double box_volume(const Box3& box) {
  return box.size().x * box.size().y * box.size().z;
}

struct Pile {
  Slabs slabs;
  double content = 0;  // m³, of its pieces' boxes

  void add(const Pile& other) {
    slabs.extend_by(other.slabs);
    content += other.content;
  }
};

std::vector<Pile> piles_by_cell(std::span<const Slabs> pieces, double ground_level) {
  Box3 all;
  for (const Slabs& piece : pieces) {
    if (piece.high[1] > ground_level) all.extendBy(piece.box());
  }
  std::map<std::array<int, 3>, Pile> cells;
  for (Slabs piece : pieces) {
    if (piece.high[1] <= ground_level) continue;
    piece.low[1] = std::max(piece.low[1], ground_level);
    const Imath::V3i cell((piece.box().center() - all.min) * (clump_grid / longest_side(all)));
    cells[{cell.x, cell.y, cell.z}].add({piece, box_volume(piece.box())});
  }
  std::vector<Pile> piles;
  for (const auto& [cell, pile] : cells) piles.push_back(pile);
  return piles;
}

/// Joins the two that it wastes the least to join. False if no two are worth it.
bool join_nearest(std::vector<Pile>& piles) {
  std::vector<Box3> boxes;
  for (const Pile& pile : piles) boxes.push_back(pile.slabs.box());
  std::optional<std::tuple<double, size_t, size_t>> best;
  for (size_t a = 0; a < piles.size(); ++a) {
    for (size_t b = a + 1; b < piles.size(); ++b) {
      Box3 both = boxes[a];
      both.extendBy(boxes[b]);
      const double waste = box_volume(both) - box_volume(boxes[a]) - box_volume(boxes[b]);
      if (waste < most_waste * std::min(piles[a].content, piles[b].content) &&
          (!best || waste < std::get<0>(*best)))
        best = {waste, a, b};
    }
  }
  if (!best) return false;
  const auto [waste, a, b] = *best;
  piles[a].add(piles[b]);
  piles.erase(piles.begin() + static_cast<std::ptrdiff_t>(b));
  return true;
}

}  // namespace

std::vector<Triangle> exposed_triangles(const Mesh& heap, const Palette& palette,
                                        double ground_level, double room) {
  std::vector<TrianglePoints> opaque;
  for (const Triangle& triangle : heap.triangles) {
    if (palette.materials[triangle.material].alpha_mode != "OPAQUE") continue;
    // A little inward, so that of two faces that lie together, a ray first meets the one it leaves
    // by.
    TrianglePoints& corners = opaque.emplace_back(corners_of(heap, triangle));
    const Vec3 inward = area_vector(corners).normalized() * (-2e-5 * room);
    for (Vec3& corner : corners) corner += inward;
  }
  const TriangleTree tree(std::move(opaque));
  const std::vector<Vec3> directions = even_directions();
  const auto is_seen = [&](const Vec3& point, const Vec3& normal, const Vec3& way) {
    if (point.y <= ground_level || way.dot(normal) < grazing ||
        point.y + way.y * room < ground_level)
      return false;
    // From behind, a face is the inside of a piece that this point is sunk in.
    const std::optional<Hit> hit = tree.first_hit(point + normal * (1e-4 * room), way);
    return !hit || (hit->is_front && hit->distance > room);
  };
  std::vector<uint8_t> is_kept(heap.triangles.size());
  parallel_for(is_kept.size(), 64, [&](size_t i) {
    const TrianglePoints corners = corners_of(heap, heap.triangles[i]);
    const Vec3 area = area_vector(corners);
    const Vec3 normal = area.normalized();
    const bool has_back = palette.materials[heap.triangles[i].material].double_sided;
    const std::array points = spread_over(corners);
    // The larger a face, the more it would be missed, and so the more looks it gets.
    const double share = std::clamp(std::sqrt(area.length()) / (large_face * room), 0.04, 1.0);
    const auto looks =
        static_cast<size_t>(share * static_cast<double>(points.size() * directions.size()));
    for (size_t k = 0; k < looks && is_kept[i] == 0; ++k) {
      const Vec3& point = points.at(k % points.size());
      const Vec3& way = directions[k * direction_stride % directions.size()];
      is_kept[i] =
          is_seen(point, normal, way) || (has_back && is_seen(point, -normal, way)) ? 1 : 0;
    }
  });
  std::vector<Triangle> kept;
  for (size_t i = 0; i < is_kept.size(); ++i) {
    if (is_kept[i] != 0) kept.push_back(heap.triangles[i]);
  }
  return kept;
}

std::vector<Polytope> heap_hulls(std::span<const Slabs> pieces, double ground_level, size_t most) {
  std::vector<Pile> piles = piles_by_cell(pieces, ground_level);
  while (piles.size() > most && join_nearest(piles)) stop_if_cancelled();
  std::ranges::stable_sort(piles, std::greater(), &Pile::content);
  std::vector<Polytope> hulls;
  for (const Pile& pile : piles) {
    if (hulls.size() < most && pile.content > 0.005 * piles[0].content)
      hulls.push_back(polytope_of(pile.slabs));
  }
  return hulls;
}

}  // namespace vatbake::sim
