// The split, collapse and flip of Botsch and Kobbelt, 2004. Points are never smoothed, so they stay
// on the mesh that the artist made. Each pass changes only edges that do not affect each other.
#include "sim/cloth/proxy/remesh.h"

#include <set>

#include "sim/core/assert.h"
#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

// As shares of the spacing.
constexpr double longest_edge = 1.9;
constexpr double shortest_edge = 0.5;
constexpr double outline_tolerance = 0.1;

constexpr int most_flip_passes = 20;

double length_of(const ClothSheet& sheet, SharedEdge edge) {
  return (sheet.points[edge[0].to] - sheet.points[edge[0].from]).length();
}

/// The edges whose lengths are between these, the shortest first.
std::vector<SharedEdge> edges_between(const ClothSheet& sheet, const SheetEdges& edges, double low,
                                      double high) {
  std::vector<SharedEdge> found;
  std::ranges::copy_if(edges, std::back_inserter(found), [&](SharedEdge edge) {
    return length_of(sheet, edge) >= low && length_of(sheet, edge) < high;
  });
  std::ranges::stable_sort(found, {}, [&](SharedEdge edge) { return length_of(sheet, edge); });
  return found;
}

/// Whether none of the edge's faces was taken. If so, they are now.
bool take_faces(SharedEdge edge, std::vector<bool>& is_taken) {
  if (std::ranges::any_of(edge, [&](const FaceEdge& side) { return is_taken[side.face]; }))
    return false;
  for (const FaceEdge& side : edge) is_taken[side.face] = true;
  return true;
}

bool split_pass(ClothSheet& sheet, double longest) {
  const SheetEdges edges(sheet.faces);
  std::vector<SharedEdge> chosen =
      edges_between(sheet, edges, longest, std::numeric_limits<double>::infinity());
  std::ranges::reverse(chosen);
  std::vector<bool> is_taken(sheet.faces.size());
  for (const SharedEdge edge : chosen) {
    // Halving an edge beside a much longer one would make a sliver.
    if (length_of(sheet, edge) < 0.75 * length_of(sheet, chosen[0])) break;
    if (!take_faces(edge, is_taken)) continue;
    const auto middle = static_cast<uint32_t>(sheet.points.size());
    sheet.points.push_back((sheet.points[edge[0].from] + sheet.points[edge[0].to]) / 2);
    sheet.is_pinned.push_back(sheet.is_pinned[edge[0].from] && sheet.is_pinned[edge[0].to]);
    for (const auto& [from, to, apex, face] : edge) {
      sheet.faces[face] = {from, middle, apex};
      sheet.faces.push_back({middle, to, apex});
    }
  }
  return !chosen.empty();
}

/// Whether the other diagonal of the edge's two faces gives rounder ones of about the same shape.
bool is_worth_flipping(const ClothSheet& sheet, SharedEdge edge) {
  if (edge.size() != 2 || edge[0].from != edge[1].to) return false;
  if (sheet.is_pinned[edge[0].from] && sheet.is_pinned[edge[0].to]) return false;
  const auto [a, b, c] = corners_of(sheet.points, {edge[0].from, edge[0].to, edge[0].apex});
  const Vec3& d = sheet.points[edge[1].apex];
  const auto cosine_at = [from = a, to = b](const Vec3& apex) {
    return (from - apex).normalized().dot((to - apex).normalized());
  };
  // The opposite angles sum to more than π, by enough to leave a square's diagonal alone.
  return cosine_at(c) + cosine_at(d) < -0.1 &&
         area_vector({a, d, c}).normalized().dot(area_vector({b, c, d}).normalized()) > 0.9;
}

bool flip_pass(ClothSheet& sheet) {
  const SheetEdges edges(sheet.faces);
  std::vector<bool> is_taken(sheet.faces.size());
  std::set<uint64_t> added;
  for (const SharedEdge edge : edges) {
    if (!is_worth_flipping(sheet, edge)) continue;
    const uint64_t key = FaceEdge{edge[0].apex, edge[1].apex}.key();
    if (std::ranges::binary_search(edges, key, {}, [](SharedEdge e) { return e[0].key(); }) ||
        added.contains(key) || !take_faces(edge, is_taken))
      continue;
    added.insert(key);
    sheet.faces[edge[0].face] = {edge[0].from, edge[1].apex, edge[0].apex};
    sheet.faces[edge[1].face] = {edge[0].to, edge[0].apex, edge[1].apex};
  }
  return !added.empty();
}

void flip_edges(ClothSheet& sheet) {
  for (int pass = 0; pass < most_flip_passes && flip_pass(sheet); ++pass) stop_if_cancelled();
}

/// One pass, in which short edges lose one end to the other.
class Collapser {
 public:
  Collapser(ClothSheet& sheet, double spacing)
      : sheet_(sheet),
        spacing_(spacing),
        edges_(sheet.faces),
        faces_(faces_at_points(sheet)),
        along_border_(sheet.points.size()),
        is_taken_(sheet.points.size()) {
    for (const SharedEdge edge : edges_) {
      if (edge.size() == 2) continue;
      along_border_[edge[0].from].push_back(edge[0].to);
      along_border_[edge[0].to].push_back(edge[0].from);
    }
  }

  /// Gives the number of points that it removed.
  size_t run(double shortest, size_t most) {
    size_t removed = 0;
    for (const SharedEdge edge : edges_between(sheet_, edges_, 0, shortest)) {
      const uint32_t a = edge[0].from;
      const uint32_t b = edge[0].to;
      if (removed == most || is_taken_[a] || is_taken_[b]) continue;
      if (collapse(a, b, edge.size()) || collapse(b, a, edge.size())) ++removed;
    }
    if (removed > 0) tidy(sheet_);
    return removed;
  }

 private:
  [[nodiscard]] std::vector<uint32_t> ring_of(uint32_t point) const {
    std::vector<uint32_t> ring;
    for (const uint32_t face : faces_[point]) {
      for (const uint32_t corner : sheet_.faces[face]) {
        if (corner != point && std::ranges::count(ring, corner) == 0) ring.push_back(corner);
      }
    }
    return ring;
  }

  [[nodiscard]] bool keeps_outline(uint32_t gone, uint32_t kept) const {
    const std::vector<uint32_t>& along = along_border_[gone];
    if (along.empty()) return true;
    if (along.size() != 2 || std::ranges::count(along, kept) == 0) return false;
    const TrianglePoints cut = corners_of(sheet_.points, {gone, along[0], along[1]});
    const Vec3 before = (cut[0] - cut[1]).normalized();
    return 2 * area_vector(cut).length() <
               outline_tolerance * spacing_ * (cut[2] - cut[1]).length() &&
           before.dot((cut[2] - cut[0]).normalized()) > 0.8;
  }

  [[nodiscard]] bool keeps_faces(uint32_t gone, uint32_t kept) const {
    return std::ranges::all_of(faces_[gone], [&](uint32_t index) {
      Face face = sheet_.faces[index];
      if (std::ranges::count(face, kept) > 0) return true;
      const Vec3 before = area_vector(corners_of(sheet_.points, face));
      std::ranges::replace(face, gone, kept);
      const Vec3 after = area_vector(corners_of(sheet_.points, face));
      return after.length() > 0.05 * before.length() &&
             before.dot(after) >= 0.5 * before.length() * after.length();
    });
  }

  bool collapse(uint32_t gone, uint32_t kept, size_t shared_faces) {
    if ((sheet_.is_pinned[gone] && !sheet_.is_pinned[kept]) || !keeps_outline(gone, kept))
      return false;
    const std::vector<uint32_t> ring = ring_of(gone);
    const std::vector<uint32_t> other_ring = ring_of(kept);
    size_t common = 0;  // any more than the edge's own faces have, and the sheet would be pinched
    for (const uint32_t point : ring) {
      common += static_cast<size_t>(std::ranges::count(other_ring, point));
      if ((sheet_.points[point] - sheet_.points[kept]).length() > 1.2 * longest_edge * spacing_)
        return false;
    }
    if (common != shared_faces || !keeps_faces(gone, kept)) return false;
    for (const uint32_t face : faces_[gone]) std::ranges::replace(sheet_.faces[face], gone, kept);
    for (const uint32_t point : ring) is_taken_[point] = true;
    is_taken_[gone] = true;
    return true;
  }

  ClothSheet& sheet_;
  double spacing_;
  SheetEdges edges_;
  std::vector<std::vector<uint32_t>> faces_;         // at each point
  std::vector<std::vector<uint32_t>> along_border_;  // each point's neighbours
  std::vector<bool> is_taken_;
};

}  // namespace

void refine(ClothSheet& sheet, double spacing) {
  VATBAKE_ASSERT(spacing > 0);
  orient(sheet);
  while (split_pass(sheet, longest_edge * spacing)) flip_edges(sheet);
}

void coarsen(ClothSheet& sheet, double spacing, size_t most_points) {
  VATBAKE_ASSERT(spacing > 0);
  orient(sheet);
  flip_edges(sheet);
  // The bar rises by steps, so that the sheet thins out evenly.
  for (const double shortest : {0.1, 0.2, 0.35, shortest_edge, 0.6, 0.7, 0.8, 0.9}) {
    const auto to_remove = [&] {
      const size_t count = sheet.points.size();
      return shortest <= shortest_edge ? count : count - std::min(count, most_points);
    };
    while (to_remove() > 0 && Collapser(sheet, spacing).run(shortest * spacing, to_remove()) > 0) {
      flip_pass(sheet);
      stop_if_cancelled();
    }
  }
  flip_edges(sheet);
}

}  // namespace vatbake::sim
