// Ear clipping, shortest diagonal first, with each hole joined to its outline by a bridge
// (Eberly, "Triangulation by Ear Clipping", 2002). Where crossing loops leave no ear, the smallest
// corner is clipped all the same (Held, "FIST", 2001).
#include "sim/fracture/shell/triangulate.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

#include "sim/scene/mesh.h"

namespace vatbake::sim {
namespace {

constexpr double no_ear = std::numeric_limits<double>::infinity();
constexpr double straight = 1e-9;  // rad; a corner that turns less is no corner

struct Vertex {
  Vec2 at;
  uint32_t point = 0;
};

using Ring = std::vector<Vertex>;

/// Twice the signed area, which is positive for a turn to the left.
double turn(const Vec2& a, const Vec2& b, const Vec2& c) {
  return (b - a).cross(c - a);
}

double area_of(const Ring& ring) {
  double area = 0;
  for (size_t i = 2; i < ring.size(); ++i) area += turn(ring[0].at, ring[i - 1].at, ring[i].at) / 2;
  return area;
}

bool holds(const Ring& ring, const Vec2& point) {
  bool inside = false;
  const Vec2* from = &ring.back().at;
  for (const Vertex& to : ring) {
    const bool rises = to.at.y > point.y;
    if ((from->y > point.y) != rises && (turn(*from, to.at, point) > 0) == rises) inside = !inside;
    from = &to.at;
  }
  return inside;
}

/// Judged by a few edges' middles, as a hole may touch its outline at a corner.
bool holds(const Ring& ring, const Ring& hole) {
  int inside = 0;
  for (size_t third = 0; third < 3; ++third) {
    const size_t i = third * hole.size() / 3;
    inside += holds(ring, (hole[i].at + hole[(i + 1) % hole.size()].at) / 2) ? 1 : 0;
  }
  return inside >= 2;
}

/// Whether a line from corner `i` to `point` sets out inside the ring and crosses none of it.
bool sees(const Ring& ring, size_t i, const Vec2& point) {
  const Vec2& before = ring[(i + ring.size() - 1) % ring.size()].at;
  const Vec2& at = ring[i].at;
  const Vec2& after = ring[(i + 1) % ring.size()].at;
  if (at == point) return true;
  const bool left_of_in = turn(before, at, point) > 0;
  const bool left_of_out = turn(at, after, point) > 0;
  if (turn(before, at, after) > 0 ? !(left_of_in && left_of_out) : !(left_of_in || left_of_out))
    return false;
  const Vec2* from = &ring.back().at;
  for (const Vertex& to : ring) {
    if (turn(at, point, *from) * turn(at, point, to.at) < 0 &&
        turn(*from, to.at, at) * turn(*from, to.at, point) < 0)
      return false;
    from = &to.at;
  }
  return true;
}

/// The hole starts at its rightmost corner, and every hole further right is part of `ring` already.
void bridge(Ring& ring, const Ring& hole) {
  const Vec2& start = hole[0].at;
  std::vector<size_t> order(ring.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) {
    return std::tuple(ring[i].at.x < start.x, (ring[i].at - start).length2(), i);
  });
  const auto seen = std::ranges::find_if(order, [&](size_t i) { return sees(ring, i, start); });
  const size_t end = seen == order.end() ? order[0] : *seen;
  Ring detour = hole;
  if (ring[end].point != hole[0].point) {
    detour.insert(detour.begin(), ring[end]);
    detour.push_back(hole[0]);
  }
  ring.insert(ring.begin() + static_cast<std::ptrdiff_t>(end), detour.begin(), detour.end());
}

/// The squared length of the diagonal that would cut off corner `i`, or `no_ear`.
double ear_cost(const Ring& ring, size_t i) {
  const Vec2& a = ring[(i + ring.size() - 1) % ring.size()].at;
  const Vec2& b = ring[i].at;
  const Vec2& c = ring[(i + 1) % ring.size()].at;
  const double slack = straight * std::max({(c - a).length2(), (b - a).length2()});
  if (turn(a, b, c) <= slack) return no_ear;
  for (const auto& [at, point] : ring) {
    if (turn(c, a, at) < -slack || turn(a, b, at) < -slack || turn(b, c, at) < -slack) continue;
    if (at != a && at != b && at != c) return no_ear;
  }
  return (c - a).length2();
}

size_t smallest_corner(const Ring& ring) {
  std::vector<double> sizes;
  for (size_t i = 0; i < ring.size(); ++i) {
    sizes.push_back(std::abs(turn(ring[(i + ring.size() - 1) % ring.size()].at, ring[i].at,
                                  ring[(i + 1) % ring.size()].at)));
  }
  return static_cast<size_t>(std::ranges::min_element(sizes) - sizes.begin());
}

void clip_ears(Ring ring, std::vector<Corners>& triangles) {
  std::vector<double> costs(ring.size(), no_ear);
  const auto cheapest = [&] {
    return static_cast<size_t>(std::ranges::min_element(costs) - costs.begin());
  };
  while (ring.size() >= 3) {
    size_t ear = cheapest();
    if (costs[ear] == no_ear && ring.size() > 3) {
      for (size_t i = 0; i < ring.size(); ++i) costs[i] = ear_cost(ring, i);
      ear = costs[cheapest()] == no_ear ? smallest_corner(ring) : cheapest();
    }
    const uint32_t a = ring[(ear + ring.size() - 1) % ring.size()].point;
    const uint32_t b = ring[ear].point;
    const uint32_t c = ring[(ear + 1) % ring.size()].point;
    if (a != b && b != c && c != a) triangles.push_back({a, b, c});
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(ear));
    costs.erase(costs.begin() + static_cast<std::ptrdiff_t>(ear));
    for (const size_t beside : {ear + ring.size() - 1, ear})
      costs[beside % ring.size()] = ear_cost(ring, beside % ring.size());
  }
}

/// Largest first, and seen from the side on which the largest runs anticlockwise.
std::vector<Ring> flattened(std::span<const Vec3> points, std::span<const Loop> loops) {
  Vec3 normal(0);
  for (const Loop& loop : loops) {
    const Vec3 area = loop_area(points, loop);
    if (area.length2() > normal.length2()) normal = area;
  }
  normal = normal == Vec3(0) ? Vec3(0, 1, 0) : normal.normalized();
  const Vec3 right = perpendicular(normal);
  const Vec3 up = normal.cross(right);
  std::vector<Ring> rings;
  for (const Loop& loop : loops) {
    Ring& ring = rings.emplace_back();
    for (const uint32_t point : loop) {
      const Vec3 from = points[point] - points[loops[0][0]];
      ring.push_back({{from.dot(right), from.dot(up)}, point});
    }
  }
  std::ranges::stable_sort(rings, {}, [](const Ring& ring) { return -std::abs(area_of(ring)); });
  return rings;
}

void fill(Ring outline, std::vector<Ring> holes, std::vector<Corners>& triangles) {
  const double mirror = area_of(outline) < 0 ? -1 : 1;
  for (Vertex& vertex : outline) vertex.at.y *= mirror;
  for (Ring& hole : holes) {
    for (Vertex& vertex : hole) vertex.at.y *= mirror;
    const auto by_x = [](const Vertex& a, const Vertex& b) { return a.at.x < b.at.x; };
    std::rotate(hole.begin(), std::max_element(hole.begin(), hole.end(), by_x), hole.end());
  }
  std::ranges::stable_sort(holes, {}, [](const Ring& hole) { return -hole[0].at.x; });
  for (const Ring& hole : holes) bridge(outline, hole);
  clip_ears(std::move(outline), triangles);
}

}  // namespace

std::vector<Loop> loops_of(std::vector<Line> edges) {
  std::ranges::sort(edges);
  const auto first_from = [&](uint32_t point) {
    return static_cast<size_t>(std::ranges::lower_bound(edges, std::pair(point, 0U)) -
                               edges.begin());
  };
  // Both are indexed by the first edge from a point.
  std::vector<uint32_t> taken(edges.size());
  std::vector<bool> is_on_path(edges.size());
  std::vector<Loop> loops;
  Loop path;
  for (const auto& edge : edges) {
    for (uint32_t at = edge.first;;) {
      const size_t first = first_from(at);
      if (first < edges.size() && is_on_path[first]) {
        const auto start = std::find(path.rbegin(), path.rend(), at).base() - 1;
        for (const uint32_t point : loops.emplace_back(start, path.end()))
          is_on_path[first_from(point)] = false;
        path.erase(start, path.end());
      }
      const size_t next = first < edges.size() ? first + taken[first] : first;
      if (next >= edges.size() || edges[next].first != at) break;
      ++taken[first];
      is_on_path[first] = true;
      path.push_back(at);
      at = edges[next].second;
    }
  }
  std::erase_if(loops, [](const Loop& loop) { return loop.size() < 3; });
  return loops;
}

Vec3 loop_area(std::span<const Vec3> points, const Loop& loop) {
  Vec3 area(0);
  for (size_t i = 2; i < loop.size(); ++i)
    area += area_vector({points[loop[0]], points[loop[i - 1]], points[loop[i]]});
  return area;
}

std::vector<Corners> triangulate(std::span<const Vec3> points, std::span<const Loop> loops) {
  struct Region {
    Ring outline;
    bool is_clockwise = false;
    std::vector<Ring> holes;
  };
  std::vector<Region> regions;
  for (Ring& ring : flattened(points, loops)) {
    const bool is_clockwise = area_of(ring) < 0;
    const auto owner = std::find_if(regions.rbegin(), regions.rend(), [&](const Region& region) {
      return region.is_clockwise != is_clockwise && holds(region.outline, ring);
    });
    if (owner == regions.rend()) {
      regions.push_back({std::move(ring), is_clockwise});
    } else {
      owner->holes.push_back(std::move(ring));
    }
  }
  std::vector<Corners> triangles;
  for (Region& region : regions)
    fill(std::move(region.outline), std::move(region.holes), triangles);
  return triangles;
}

}  // namespace vatbake::sim
