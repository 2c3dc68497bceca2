#include "sim/fracture/detail/refine.h"

#include <map>

namespace vatbake::sim {
namespace {

constexpr int most_rounds = 12;  // each halves the edges

/// Each triangle is three entries: from each of its edges to the corner that faces it.
class FlatMesh {
 public:
  FlatMesh(std::span<const Corners> triangles, std::vector<Vec3>& points) : points_(points) {
    for (const auto& [a, b, c] : triangles) add(a, b, c);
  }

  /// False if two triangles run the same way along an edge, as where a face touches itself.
  [[nodiscard]] bool holds(size_t triangles) const { return apexes_.size() == 3 * triangles; }

  void make_delaunay() {
    std::vector<Line> waiting = inner_edges();
    for (size_t flips = 0; !waiting.empty() && flips < 20 * apexes_.size();) {
      const auto [a, b] = waiting.back();
      waiting.pop_back();
      if (!apexes_.contains({a, b}) || !apexes_.contains({b, a})) continue;
      const uint32_t c = apexes_.at({a, b});
      const uint32_t d = apexes_.at({b, a});
      if (c == d || angle_at(c, a, b) + angle_at(d, a, b) <= pi + 1e-9 ||
          apexes_.contains({c, d}) || apexes_.contains({d, c}))
        continue;
      remove(a, b, c);
      remove(b, a, d);
      add(a, d, c);
      add(b, c, d);
      waiting.insert(waiting.end(), {{a, d}, {d, b}, {b, c}, {c, a}});
      ++flips;
    }
  }

  /// Gives whether there was one to halve. No triangle is split twice in one call.
  bool halve_edges_over(double longest) {
    const size_t old_points = points_.size();
    std::vector<Line> edges = inner_edges();
    const auto length = [&](const Line& line) {
      return (points_[line.first] - points_[line.second]).length();
    };
    std::ranges::stable_sort(edges, std::greater(), length);
    for (const auto& [a, b] : edges) {
      const uint32_t c = apexes_.at({a, b});
      const uint32_t d = apexes_.at({b, a});
      if (length({a, b}) <= longest || c >= old_points || d >= old_points || c == d) continue;
      const auto middle = static_cast<uint32_t>(points_.size());
      points_.push_back((points_[a] + points_[b]) / 2);
      remove(a, b, c);
      remove(b, a, d);
      for (const auto& [from, to] : {Line(a, d), Line(d, b), Line(b, c), Line(c, a)})
        add(from, to, middle);
    }
    return points_.size() > old_points;
  }

  [[nodiscard]] std::vector<Corners> triangles() const {
    std::vector<Corners> all;
    for (const auto& [edge, apex] : apexes_) {
      if (edge.first < edge.second && edge.first < apex)
        all.push_back({edge.first, edge.second, apex});
    }
    return all;
  }

 private:
  void add(uint32_t a, uint32_t b, uint32_t c) {
    apexes_.insert({{{a, b}, c}, {{b, c}, a}, {{c, a}, b}});
  }

  void remove(uint32_t a, uint32_t b, uint32_t c) {
    for (const Line& edge : {Line(a, b), Line(b, c), Line(c, a)}) apexes_.erase(edge);
  }

  [[nodiscard]] std::vector<Line> inner_edges() const {
    std::vector<Line> edges;
    for (const auto& [edge, apex] : apexes_) {
      if (edge.first < edge.second && apexes_.contains({edge.second, edge.first}))
        edges.push_back(edge);
    }
    return edges;
  }

  [[nodiscard]] double angle_at(uint32_t apex, uint32_t a, uint32_t b) const {
    const Vec3 to_a = points_[a] - points_[apex];
    const Vec3 to_b = points_[b] - points_[apex];
    return std::atan2(to_a.cross(to_b).length(), to_a.dot(to_b));
  }

  std::vector<Vec3>& points_;
  std::map<Line, uint32_t> apexes_;
};

}  // namespace

void refine(std::vector<Corners>& triangles, std::vector<Vec3>& points, double longest) {
  if (triangles.size() < 2) return;
  FlatMesh mesh(triangles, points);
  if (!mesh.holds(triangles.size())) return;
  mesh.make_delaunay();
  for (int round = 0; round < most_rounds && mesh.halve_edges_over(longest); ++round)
    mesh.make_delaunay();
  triangles = mesh.triangles();
}

}  // namespace vatbake::sim
