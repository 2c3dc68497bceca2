// A bent loop is spanned by the triangles of least area, found by dynamic programming (Barequet
// and Sharir, 1995).
#include "sim/fracture/repair/caps.h"

#include <algorithm>
#include <limits>

#include "sim/fracture/shell/triangulate.h"

namespace vatbake::sim {
namespace {

constexpr double flatness = 1e-3;       // of a loop's size
constexpr size_t longest_spanned = 96;  // the search is cubic, so longer loops are halved first

struct FlatLoops {
  Vec3 origin;
  Vec3 normal;
  double slack = 0;
  std::vector<Loop> loops;

  [[nodiscard]] bool holds(std::span<const Vec3> points, const Loop& loop) const {
    return normal != Vec3(0) && std::ranges::all_of(loop, [&](uint32_t point) {
             return std::abs(normal.dot(points[point] - origin)) <= slack;
           });
  }
};

FlatLoops plane_of(std::span<const Vec3> points, const Loop& loop) {
  Box3 box;
  for (const uint32_t point : loop) box.extendBy(points[point]);
  return {
      points[loop[0]], loop_area(points, loop).normalized(), flatness * longest_side(box), {loop}};
}

double cost_of(const Shell& shell, const Rim& rim, const Corners& corners) {
  const auto& [a, b, c] = shell.corners_of({corners});
  const Vec3 area = shell.area_of({corners});
  const double spread = (b - a).length2() + (c - b).length2() + (a - c).length2();
  // A sliver costs no area, and a triangle folded back onto the shell costs little. Both are bad.
  double cost = area.length() + spread * (area.length() < 1e-5 * spread ? 0.1 : 1e-3);
  for (size_t side = 0; side < 3; ++side) {
    const auto across = rim.find({corners[side], corners[(side + 1) % 3]});
    if (across != rim.end() && across->second.dot(area) < -0.9 * area.length())
      cost += 2 * area.length();
  }
  return cost;
}

/// The two points that are nearest each other for how far apart they are along the loop.
std::pair<size_t, size_t> waist_of(const Shell& shell, const Loop& loop) {
  const size_t count = loop.size();
  const size_t stride = count / 256 + 1;
  std::pair<size_t, size_t> waist{0, count / 2};
  double least = std::numeric_limits<double>::infinity();
  for (size_t i = 0; i < count; i += stride) {
    for (size_t j = i + count / 4; j < std::min(count, i + count - count / 4); j += stride) {
      const double ratio = (shell.points[loop[i]] - shell.points[loop[j]]).length() /
                           static_cast<double>(std::min(j - i, count + i - j));
      if (ratio < least) waist = {i, j};
      least = std::min(least, ratio);
    }
  }
  return waist;
}

void span(const Shell& shell, const Rim& rim, Loop loop, std::vector<Corners>& triangles) {
  while (loop.size() > longest_spanned) {
    const auto [first, last] = waist_of(shell, loop);
    const auto from = loop.begin() + static_cast<std::ptrdiff_t>(first);
    const auto to = loop.begin() + static_cast<std::ptrdiff_t>(last);
    span(shell, rim, Loop(from, to + 1), triangles);
    loop.erase(from + 1, to);
  }
  // For the stretch from i to j: the least cost, and the third corner on the chord that ends it.
  const size_t count = loop.size();
  std::vector best(count, std::vector<std::pair<double, size_t>>(count));
  for (size_t length = 2; length < count; ++length) {
    for (size_t i = 0, j = length; j < count; ++i, ++j) {
      best[i][j] = {std::numeric_limits<double>::infinity(), i + 1};
      for (size_t k = i + 1; k < j; ++k) {
        const double rest = best[i][k].first + best[k][j].first;
        if (rest >= best[i][j].first) continue;
        best[i][j] =
            std::min(best[i][j], {rest + cost_of(shell, rim, {loop[i], loop[k], loop[j]}), k});
      }
    }
  }
  std::vector<std::pair<size_t, size_t>> chords{{0, count - 1}};
  while (!chords.empty()) {
    const auto [i, j] = chords.back();
    chords.pop_back();
    if (j - i < 2) continue;
    const size_t k = best[i][j].second;
    triangles.push_back({loop[i], loop[k], loop[j]});
    chords.insert(chords.end(), {{i, k}, {k, j}});
  }
}

}  // namespace

Rim rim_of(const Shell& shell) {
  Rim rim;
  for (const uint32_t edge : open_edges(shell)) {
    rim.emplace(Line(shell.end_of(edge), shell.start_of(edge)),
                shell.area_of(shell.facets[edge / 3]).normalized());
  }
  return rim;
}

std::vector<Cap> caps_for(const Shell& shell, const Rim& rim) {
  std::vector<Line> lines;
  for (const auto& [line, normal] : rim) lines.push_back(line);
  std::vector<Loop> loops = loops_of(std::move(lines));
  std::ranges::stable_sort(
      loops, {}, [&](const Loop& loop) { return -loop_area(shell.points, loop).length2(); });
  std::vector<Cap> caps;
  std::vector<FlatLoops> planes;
  for (const Loop& loop : loops) {
    const auto holds_it = [&](const FlatLoops& plane) { return plane.holds(shell.points, loop); };
    if (const auto shared = std::ranges::find_if(planes, holds_it); shared != planes.end()) {
      shared->loops.push_back(loop);
    } else if (const FlatLoops own = plane_of(shell.points, loop); holds_it(own)) {
      planes.push_back(own);
    } else {
      span(shell, rim, loop, caps.emplace_back().triangles);
    }
  }
  for (const FlatLoops& plane : planes)
    caps.push_back({triangulate(shell.points, plane.loops), true});
  return caps;
}

}  // namespace vatbake::sim
