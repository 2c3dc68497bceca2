#include "sim/fracture/shell/polyhedron.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "sim/core/runs.h"
#include "sim/fracture/shell/triangulate.h"
#include "sim/fracture/shell/weld.h"

namespace vatbake::sim {
namespace {

using Edge = Polyhedron::Edge;

constexpr uint32_t none = ~uint32_t{0};

class Clipper {
 public:
  Clipper(const Polyhedron& polyhedron, std::span<const double> distances, const Surface& tag)
      : old_(polyhedron.points), distances_(distances), tag_(tag), index_(old_.size(), none) {
    kept_.edges.reserve(polyhedron.edges.size());
    kept_.points.reserve(old_.size());
    for (size_t i = 0; i < old_.size(); ++i) {
      if (distances_[i] > 0) continue;
      index_[i] = static_cast<uint32_t>(kept_.points.size());
      kept_.points.push_back(old_[i]);
    }
  }

  void clip_face(std::span<const Edge> edges) {
    for (const auto& [face, from, to] : edges) {
      const bool keeps_from = distances_[from] <= 0;
      const bool keeps_to = distances_[to] <= 0;
      if (keeps_from && keeps_to) {
        kept_.edges.push_back({face, index_[from], index_[to]});
      } else if (keeps_from) {
        kept_.edges.push_back({face, index_[from], exits_.emplace_back(crossing(from, to))});
      } else if (keeps_to) {
        kept_.edges.push_back({face, entries_.emplace_back(crossing(to, from)), index_[to]});
      }
    }
    if (exits_.size() > 1) order_crossings();
    for (size_t i = 0; i < exits_.size(); ++i) {
      kept_.edges.push_back({edges[0].face, exits_[i], entries_[i]});
      cut_.push_back({tag_, entries_[i], exits_[i]});
    }
    exits_.clear();
    entries_.clear();
  }

  Polyhedron finish() {
    kept_.edges.insert(kept_.edges.end(), cut_.begin(), cut_.end());
    return std::move(kept_);
  }

 private:
  struct Crossing {
    uint32_t kept;
    uint32_t point;
    uint32_t next;  // on another edge to the same removed point
  };

  uint32_t crossing(uint32_t kept, uint32_t removed) {
    for (uint32_t i = index_[removed]; i != none; i = crossings_[i].next) {
      if (crossings_[i].kept == kept) return crossings_[i].point;
    }
    const double share = distances_[kept] / (distances_[kept] - distances_[removed]);
    crossings_.push_back({kept, static_cast<uint32_t>(kept_.points.size()), index_[removed]});
    index_[removed] = static_cast<uint32_t>(crossings_.size() - 1);
    kept_.points.push_back(mix(old_[kept], old_[removed], share));
    return crossings_.back().point;
  }

  /// They lie on a line, along which the nth exit faces the nth entry.
  void order_crossings() {
    Box3 line;
    for (size_t i = 0; i < exits_.size(); ++i) {
      line.extendBy(kept_.points[exits_[i]]);
      line.extendBy(kept_.points[entries_[i]]);
    }
    const auto axis = static_cast<int>(line.majorAxis());
    const auto along = [&](uint32_t point) { return kept_.points[point][axis]; };
    std::ranges::sort(exits_, {}, along);
    std::ranges::sort(entries_, {}, along);
  }

  std::span<const Vec3> old_;
  std::span<const double> distances_;
  Surface tag_;
  std::vector<uint32_t> index_;  // a kept point's new index, or a removed one's last crossing
  std::vector<Crossing> crossings_;
  std::vector<uint32_t> exits_;
  std::vector<uint32_t> entries_;
  std::vector<Edge> cut_;
  Polyhedron kept_;
};

auto line_of(const Edge& edge) {
  return std::tuple(edge.face, std::min(edge.from, edge.to), std::max(edge.from, edge.to));
}

/// Two edges of one face that run between the same points, one each way, bound nothing.
void cancel_opposites(std::vector<Edge>& edges) {
  std::ranges::sort(edges, {}, line_of);
  std::vector<Edge> kept;
  for (const Edge& edge : edges) {
    if (!kept.empty() && line_of(kept.back()) == line_of(edge) && kept.back().from == edge.to) {
      kept.pop_back();
    } else if (edge.from != edge.to) {
      kept.push_back(edge);
    }
  }
  edges = std::move(kept);
}

/// Drops each point that only divides a straight edge between two faces.
void straighten(Polyhedron& polyhedron, double tolerance) {
  std::vector<std::array<uint32_t, 2>> leaving(polyhedron.points.size(), {none, none});
  std::vector<uint32_t> count(polyhedron.points.size());
  for (uint32_t i = 0; i < polyhedron.edges.size(); ++i)
    leaving[polyhedron.edges[i].from][count[polyhedron.edges[i].from]++ % 2] = i;
  for (uint32_t point = 0; point < polyhedron.points.size(); ++point) {
    if (count[point] != 2) continue;
    Edge& a = polyhedron.edges[leaving[point][0]];
    Edge& b = polyhedron.edges[leaving[point][1]];
    const Vec3& at = polyhedron.points[point];
    const Vec3 foot = nearest_on_segment(polyhedron.points[a.to], polyhedron.points[b.to], at);
    if (a.to == b.to || a.face == b.face || (foot - at).length() > tolerance) count[point] = 0;
  }
  std::vector<Edge> kept;
  for (Edge edge : polyhedron.edges) {
    if (count[edge.from] == 2) continue;
    while (count[edge.to] == 2) {
      const auto [a, b] = leaving[edge.to];
      edge.to = polyhedron.edges[polyhedron.edges[a].face == edge.face ? a : b].to;
    }
    kept.push_back(edge);
  }
  polyhedron.edges = std::move(kept);
}

void drop_unused_points(Polyhedron& polyhedron) {
  std::vector<Id<Vec3>> new_ids(polyhedron.points.size());
  std::vector<Vec3> used;
  for (Edge& edge : polyhedron.edges) {
    for (uint32_t* end : {&edge.from, &edge.to}) {
      if (!new_ids[*end]) {
        new_ids[*end] = Id<Vec3>(used.size());
        used.push_back(polyhedron.points[*end]);
      }
      *end = new_ids[*end].index;
    }
  }
  polyhedron.points = std::move(used);
}

/// Divides each edge at the points that lie on it. Both of its directions get the same ones.
void split_at_points(Polyhedron& polyhedron, double tolerance) {
  const std::vector<Vec3>& points = polyhedron.points;
  const BoxTree tree(std::vector<Box3>(points.begin(), points.end()));
  std::vector<Edge> edges;
  std::vector<std::pair<double, uint32_t>> stops;
  for (const Edge& edge : polyhedron.edges) {
    const std::array ends{points[std::min(edge.from, edge.to)],
                          points[std::max(edge.from, edge.to)]};
    const Vec3 along = ends[1] - ends[0];
    stops.clear();
    tree.search(grown(bounds_of(ends), tolerance), [&](uint32_t i) {
      const double share = (points[i] - ends[0]).dot(along) / along.length2();
      if (i != edge.from && i != edge.to && share > 0 && share < 1 &&
          (ends[0] + along * share - points[i]).length() <= tolerance)
        stops.emplace_back(share, i);
    });
    std::ranges::sort(stops);
    if (edge.from > edge.to) std::ranges::reverse(stops);
    uint32_t from = edge.from;
    for (const auto& [share, point] : stops)
      edges.push_back({edge.face, std::exchange(from, point), point});
    edges.push_back({edge.face, from, edge.to});
  }
  polyhedron.edges = std::move(edges);
}

void tidy(Polyhedron& polyhedron, double speck) {
  const std::vector<uint32_t> welded = weld(polyhedron.points, speck);
  for (Edge& edge : polyhedron.edges) edge = {edge.face, welded[edge.from], welded[edge.to]};
  cancel_opposites(polyhedron.edges);
  straighten(polyhedron, speck / 10);
}

}  // namespace

Polyhedron polyhedron_of(const Shell& shell, double speck) {
  Polyhedron polyhedron{shell.points};
  polyhedron.edges.reserve(3 * shell.facets.size());
  for (uint32_t edge = 0; edge < 3 * shell.facets.size(); ++edge)
    polyhedron.edges.push_back(
        {shell.facets[edge / 3].surface, shell.start_of(edge), shell.end_of(edge)});
  tidy(polyhedron, speck);
  return polyhedron;
}

Shell shell_of(Polyhedron polyhedron, double speck) {
  tidy(polyhedron, speck);
  Shell shell{std::move(polyhedron.points)};
  for_each_run(polyhedron.edges, &Edge::face, [&](std::span<const Edge> face) {
    if (face.size() == 3 && face[0].from != face[0].to) {
      const uint32_t third = face[face[1].from == face[0].to ? 1 : 2].to;
      if (third != face[0].from && third != face[0].to)
        shell.facets.push_back({{face[0].from, face[0].to, third}, face[0].face});
      return;
    }
    std::vector<Line> edges;
    for (const Edge& edge : face) edges.emplace_back(edge.from, edge.to);
    for (const Corners& corners : triangulate(shell.points, loops_of(std::move(edges))))
      shell.facets.push_back({corners, face[0].face});
  });
  return shell;
}

void clip(Polyhedron& polyhedron, const Plane& plane, const Surface& tag) {
  std::vector<double> distances(polyhedron.points.size());
  size_t outside = 0;
  for (size_t i = 0; i < distances.size(); ++i) {
    distances[i] = plane.distance(polyhedron.points[i]);
    outside += distances[i] > 0 ? 1 : 0;
  }
  if (outside == distances.size()) polyhedron = {};
  if (outside == distances.size() || outside == 0) return;
  Clipper clipper(polyhedron, distances, tag);
  for_each_run(polyhedron.edges, &Edge::face,
               [&](std::span<const Edge> face) { clipper.clip_face(face); });
  polyhedron = clipper.finish();
}

void append(Polyhedron& polyhedron, const Polyhedron& more) {
  const auto first = static_cast<uint32_t>(polyhedron.points.size());
  for (const auto& [face, from, to] : more.edges)
    polyhedron.edges.push_back({face, first + from, first + to});
  polyhedron.points.insert(polyhedron.points.end(), more.points.begin(), more.points.end());
}

void cancel_overlaps(Polyhedron& polyhedron, double speck) {
  const std::vector<uint32_t> welded = weld(polyhedron.points, speck);
  for (Edge& edge : polyhedron.edges) edge = {edge.face, welded[edge.from], welded[edge.to]};
  cancel_opposites(polyhedron.edges);
  drop_unused_points(polyhedron);
  split_at_points(polyhedron, speck);
  tidy(polyhedron, speck);
  drop_unused_points(polyhedron);
}

}  // namespace vatbake::sim
