// The fragments of one shell are roughened together. Each edge of a cut face gets new points once,
// and each cut face new triangles once, and both of its sides use those. So the sides mate, and
// every fragment stays closed. New points move with one smooth field of noise. A point on the
// outside only slides within its face, and none goes half way to anything that it could cross.
#include "sim/fracture/detail/rough.h"

#include <Imath/ImathMatrixAlgo.h>

#include <map>
#include <utility>

#include "sim/core/parallel.h"
#include "sim/core/runs.h"
#include "sim/fracture/detail/refine.h"
#include "sim/fracture/shell/form.h"
#include "sim/fracture/shell/polyhedron.h"
#include "sim/fracture/shell/triangulate.h"
#include "sim/fracture/shell/weld.h"
#include "sim/geometry/distance.h"
#include "sim/geometry/sampling.h"

namespace vatbake::sim {
namespace {

// Of a typical piece's side.
constexpr double usual_step = 0.27;
constexpr double usual_height = 0.085;

constexpr double most_of_the_way = 0.45;
constexpr double along_grain = 7;  // times as far as across it

/// A sum of waves in all directions, of about unit strength along each axis.
class Bumps {
 public:
  Bumps(double step, uint64_t seed) {
    Random random(seed);
    for (size_t i = 0; i < waves_.size(); ++i) {
      const double length =
          step * mix(1.7, 6.0, std::pow(static_cast<double>(i) / (waves_.size() - 1), 2));
      waves_[i] = {random_direction(random) * (2 * pi / length), random_direction(random) * 0.7,
                   random.uniform(0, 2 * pi)};
    }
  }

  [[nodiscard]] Vec3 at(const Vec3& point) const {
    Vec3 sum(0);
    for (const auto& [rate, way, phase] : waves_) sum += way * std::sin(rate.dot(point) + phase);
    return sum;
  }

 private:
  struct Wave {
    Vec3 rate;  // rad/m
    Vec3 way;
    double phase;
  };
  std::array<Wave, 12> waves_;
};

Line undirected(const Line& line) {
  return std::minmax(line.first, line.second);
}

Vec3 no_longer_than(const Vec3& move, double most) {
  return move.length() > most ? move.normalized() * most : move;
}

class ShellRoughener {
 public:
  ShellRoughener(const ClosedShell& closed, std::span<Fragment* const> fragments,
                 const Bumps& bumps, double step, double height, double speck)
      : fragments_(fragments), bumps_(bumps), outside_(tree_of(closed.shell)), step_(step) {
    stretch_ = Mat3() * height;
    if (closed.made_of == MadeOf::wood) {
      const Vec3 grain = form_of(closed.shell).grain();
      stretch_ += Imath::outerProduct(grain, grain) * (height * (along_grain - 1));
    }
    find_faces(speck);
  }

  void run() {
    find_twins();
    flat_points_ = points_;
    for (auto& [line, edge] : edges_) divide(line, edge);
    std::vector<std::vector<Corners>> triangles(faces_.size());
    for (size_t i = 0; i < faces_.size(); ++i) {
      const Face& face = faces_[i];
      if (!face.twin || face.twin.index > i) {
        triangles[i] = triangles_of(face);
        continue;
      }
      triangles[i] = triangles[face.twin.index];
      for (Corners& corners : triangles[i]) std::swap(corners[1], corners[2]);
    }
    for (Fragment* fragment : fragments_) fragment->shell = {};
    std::vector<std::map<uint32_t, uint32_t>> own_points(fragments_.size());
    for (size_t i = 0; i < faces_.size(); ++i) {
      Shell& shell = fragments_[faces_[i].fragment]->shell;
      for (Corners corners : triangles[i]) {
        for (uint32_t& corner : corners) {
          const auto [entry, is_new] =
              own_points[faces_[i].fragment].try_emplace(corner, shell.points.size());
          if (is_new) shell.points.push_back(points_[corner]);
          corner = entry->second;
        }
        shell.facets.push_back({corners, faces_[i].surface});
      }
    }
  }

 private:
  struct Face {
    size_t fragment = 0;
    Surface surface;
    std::vector<Line> edges;  // sorted
    Vec3 normal{0};
    Id<Face> twin;

    [[nodiscard]] bool is_cut() const { return surface.kind == Surface::Kind::cut; }
  };

  struct Edge {
    std::vector<uint32_t> faces;
    std::vector<uint32_t> points;  // new ones, from its lower end to its higher
  };

  void find_faces(double speck) {
    std::vector<Polyhedron> polyhedra;
    for (const Fragment* fragment : fragments_) {
      const Polyhedron& polyhedron = polyhedra.emplace_back(polyhedron_of(fragment->shell, speck));
      points_.insert(points_.end(), polyhedron.points.begin(), polyhedron.points.end());
    }
    const std::vector<uint32_t> welded = weld(points_, speck / 10);
    size_t first = 0;
    for (size_t i = 0; i < polyhedra.size(); first += polyhedra[i++].points.size()) {
      for_each_run(polyhedra[i].edges, &Polyhedron::Edge::face, [&](auto edges) {
        Face face{i, edges[0].face};
        const Vec3 origin = points_[first + edges[0].from];
        for (const auto& [surface, from, to] : edges) {
          const Line line(welded[first + from], welded[first + to]);
          if (line.first == line.second) continue;
          face.edges.push_back(line);
          face.normal += (points_[line.first] - origin).cross(points_[line.second] - origin);
          edges_[undirected(line)].faces.push_back(static_cast<uint32_t>(faces_.size()));
        }
        std::ranges::sort(face.edges);
        face.normal.normalize();
        faces_.push_back(std::move(face));
      });
    }
  }

  /// A face's twin has the same edges, each the other way. One with none stays flat.
  void find_twins() {
    std::map<std::vector<Line>, uint32_t> by_reversed_edges;
    for (uint32_t i = 0; i < faces_.size(); ++i) {
      if (!faces_[i].is_cut() || faces_[i].normal == Vec3(0)) continue;
      if (const auto twin = by_reversed_edges.extract(faces_[i].edges)) {
        faces_[i].twin = Id<Face>(twin.mapped());
        faces_[twin.mapped()].twin = Id<Face>(i);
        continue;
      }
      std::vector<Line> reversed;
      for (const auto& [from, to] : faces_[i].edges) reversed.emplace_back(to, from);
      std::ranges::sort(reversed);
      by_reversed_edges[std::move(reversed)] = i;
    }
  }

  /// How far a point of an edge is from the other edges of a face. The corners of those are
  /// measured from the stretch of edge that moves with the point.
  [[nodiscard]] double room_in(const Face& face, const Line& line, const Vec3& point,
                               const Vec3& reach) const {
    double room = std::numeric_limits<double>::infinity();
    for (const auto& [from, to] : face.edges) {
      if (undirected({from, to}) == line) continue;
      const Vec3& corner = flat_points_[from];
      room = std::min(room, (nearest_on_segment(corner, flat_points_[to], point) - point).length());
      if (from != line.first && from != line.second)
        room = std::min(
            room, (nearest_on_segment(point - reach, point + reach, corner) - corner).length());
    }
    return room;
  }

  void divide(const Line& line, Edge& edge) {
    std::optional<Vec3> outside_normal;
    bool is_cracked = false;
    for (const uint32_t i : edge.faces) {
      const Face& face = faces_[i];
      if (face.is_cut() && !face.twin) return;
      is_cracked = is_cracked || face.is_cut();
      if (face.is_cut()) continue;
      // A crack that runs along a crease of the model cannot leave it.
      if (outside_normal && outside_normal->dot(face.normal) < 1 - 1e-9) return;
      outside_normal = face.normal;
    }
    const Vec3 from = flat_points_[line.first];
    const Vec3 along = flat_points_[line.second] - from;
    // Cracks on the outside are seen most, so they get the most points.
    const auto parts =
        static_cast<int>(along.length() / step_ * (outside_normal ? 1.5 : 0.8) + 0.7);
    for (int i = 1; i < parts && is_cracked; ++i) {
      const Vec3 point = from + along * i / parts;
      Vec3 move = bumps_.at(point) * stretch_;
      move -= along * (move.dot(along) / along.length2());
      if (outside_normal) move -= *outside_normal * outside_normal->dot(move);
      double room = outside_normal ? along.length() : outside_.nearest(point).distance;
      for (const uint32_t face : edge.faces) {
        if (faces_[face].is_cut() != outside_normal.has_value())
          room = std::min(room, room_in(faces_[face], line, point, along / parts));
      }
      edge.points.push_back(add_point(point, no_longer_than(move, most_of_the_way * room)));
    }
  }

  uint32_t add_point(const Vec3& flat, const Vec3& move) {
    flat_points_.push_back(flat);
    points_.push_back(flat + move);
    return static_cast<uint32_t>(points_.size() - 1);
  }

  std::vector<Corners> triangles_of(const Face& face) {
    std::vector<Line> outline;
    for (const Line& line : face.edges) {
      std::vector<uint32_t> between = edges_.at(undirected(line)).points;
      if (line.first > line.second) std::ranges::reverse(between);
      uint32_t from = line.first;
      for (const uint32_t point : between) outline.emplace_back(std::exchange(from, point), point);
      outline.emplace_back(from, line.second);
    }
    const std::vector<Loop> loops = loops_of(std::move(outline));
    if (!face.twin) return triangulate(points_, loops);

    std::vector<Corners> triangles = triangulate(flat_points_, loops);
    refine(triangles, flat_points_, 1.6 * step_);
    for (size_t i = points_.size(); i < flat_points_.size(); ++i) {
      const Vec3& point = flat_points_[i];
      const Vec3 move = face.normal * face.normal.dot(bumps_.at(point) * stretch_);
      points_.push_back(point +
                        no_longer_than(move, most_of_the_way * outside_.nearest(point).distance));
    }
    return triangles;
  }

  std::span<Fragment* const> fragments_;
  const Bumps& bumps_;
  TriangleTree outside_;
  double step_;
  Mat3 stretch_;  // from noise to metres
  std::vector<Vec3> points_;
  std::vector<Vec3> flat_points_;  // where each was before it moved
  std::vector<Face> faces_;
  std::map<Line, Edge> edges_;
};

}  // namespace

double typical_side(const CutModel& model) {
  std::vector<double> areas;
  for (const CutPiece& piece : model.pieces) {
    double& area = areas.emplace_back();
    for (const Fragment& fragment : piece.fragments) area += area_of(fragment.shell);
  }
  return std::sqrt(median(areas) / 6);
}

std::vector<std::vector<Fragment>> roughened(const CutModel& model, double amount, uint64_t seed) {
  std::vector<std::vector<Fragment>> pieces;
  for (const CutPiece& piece : model.pieces) pieces.push_back(piece.fragments);
  std::map<const ClosedShell*, std::vector<Fragment*>> by_shell;
  for (size_t i = 0; i < pieces.size(); ++i) {
    for (Fragment& fragment : pieces[i])
      by_shell[&model.blocks[model.pieces[i].block].shells[fragment.shell_index]].push_back(
          &fragment);
  }
  const std::vector shells(by_shell.begin(), by_shell.end());
  const double side = typical_side(model);
  const Bumps bumps(usual_step * side, seed);
  parallel_for(shells.size(), 1, [&](size_t i) {
    const auto& [closed, fragments] = shells[i];
    const double height = amount * traits_of(closed->made_of).roughness * usual_height * side;
    if (fragments.size() > 1 && height > 0)
      ShellRoughener(*closed, fragments, bumps, usual_step * side, height, speck_size(model.bounds))
          .run();
  });
  return pieces;
}

}  // namespace vatbake::sim
