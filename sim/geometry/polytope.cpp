#include "sim/geometry/polytope.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace vatbake {
namespace {

/// A new vertex, on the edge from a kept vertex to a removed one.
struct Crossing {
  uint32_t kept = 0;
  uint32_t removed = 0;
  uint32_t vertex = 0;
  uint32_t next = 0;  // the crossing that follows it round the new face
};

class Clipper {
 public:
  Clipper(const Polytope& polytope, const Plane& plane) : old_(polytope.vertices) {
    distances_.reserve(old_.size());
    new_index_.reserve(old_.size());
    vertices_.reserve(old_.size() + 8);
    for (const Vec3& vertex : old_) {
      distances_.push_back(plane.distance(vertex));
      new_index_.push_back(static_cast<uint32_t>(vertices_.size()));
      if (distances_.back() <= 0) vertices_.push_back(vertex);
    }
  }

  void clip_face(std::vector<uint32_t>& corners) {
    const auto start = std::ranges::find_if(corners, [&](uint32_t v) { return is_kept(v); });
    if (start == corners.end()) return corners.clear();
    kept_.clear();
    const auto first = static_cast<size_t>(start - corners.begin());
    uint32_t leaving = 0;
    for (size_t i = first; i < first + corners.size(); ++i) {
      const uint32_t from = corners[i % corners.size()];
      const uint32_t to = corners[(i + 1) % corners.size()];
      if (is_kept(from)) kept_.push_back(new_index_[from]);
      if (is_kept(from) == is_kept(to)) continue;
      const uint32_t crossing = is_kept(from) ? crossing_of(from, to) : crossing_of(to, from);
      kept_.push_back(crossings_[crossing].vertex);
      if (is_kept(from)) {
        leaving = crossing;
      } else {
        crossings_[crossing].next = leaving;
      }
    }
    corners = kept_;
  }

  [[nodiscard]] std::vector<uint32_t> new_face() const {
    std::vector<uint32_t> corners;
    for (uint32_t at = 0; corners.size() < crossings_.size();) {
      corners.push_back(crossings_[at].vertex);
      at = crossings_[at].next;
      if (at == 0) break;
    }
    return corners;
  }

  std::vector<Vec3> take_vertices() { return std::move(vertices_); }

 private:
  [[nodiscard]] bool is_kept(uint32_t vertex) const { return distances_[vertex] <= 0; }

  uint32_t crossing_of(uint32_t kept, uint32_t removed) {
    for (uint32_t i = 0; i < crossings_.size(); ++i) {
      if (crossings_[i].kept == kept && crossings_[i].removed == removed) return i;
    }
    const double share = distances_[kept] / (distances_[kept] - distances_[removed]);
    crossings_.push_back({kept, removed, static_cast<uint32_t>(vertices_.size())});
    vertices_.push_back(mix(old_[kept], old_[removed], share));
    return static_cast<uint32_t>(crossings_.size() - 1);
  }

  std::span<const Vec3> old_;
  std::vector<double> distances_;
  std::vector<uint32_t> new_index_;
  std::vector<Vec3> vertices_;
  std::vector<Crossing> crossings_;
  std::vector<uint32_t> kept_;  // one face's corners; a member, to spare allocations
};

}  // namespace

Polytope box_polytope(const Box3& box) {
  Polytope polytope;
  for (int i = 0; i < 8; ++i) {
    polytope.vertices.emplace_back((i & 1) != 0 ? box.max.x : box.min.x,
                                   (i & 2) != 0 ? box.max.y : box.min.y,
                                   (i & 4) != 0 ? box.max.z : box.min.z);
  }
  polytope.faces = {
      {{{-1, 0, 0}, -box.min.x}, {0, 4, 6, 2}}, {{{1, 0, 0}, box.max.x}, {1, 3, 7, 5}},
      {{{0, -1, 0}, -box.min.y}, {0, 1, 5, 4}}, {{{0, 1, 0}, box.max.y}, {2, 6, 7, 3}},
      {{{0, 0, -1}, -box.min.z}, {0, 2, 3, 1}}, {{{0, 0, 1}, box.max.z}, {4, 5, 7, 6}}};
  return polytope;
}

double reach_along(std::span<const Vec3> points, const Vec3& direction) {
  double reach = -std::numeric_limits<double>::infinity();
  for (const Vec3& point : points) reach = std::max(reach, point.dot(direction));
  return reach;
}

void clip(Polytope& polytope, const Plane& plane) {
  if (reach_along(polytope.vertices, plane.normal) <= plane.offset) return;
  Clipper clipper(polytope, plane);
  for (Polytope::Face& face : polytope.faces) clipper.clip_face(face.corners);
  polytope.faces.push_back({plane, clipper.new_face()});
  std::erase_if(polytope.faces, [](const Polytope::Face& face) { return face.corners.size() < 3; });
  polytope.vertices = clipper.take_vertices();
}

Polytope shrunk(const Polytope& polytope, double depth) {
  // Cutting a loose box, and not the polytope itself, leaves no vertex of the old faces behind.
  const Box3 box = bounds_of(polytope.vertices);
  Polytope inner = box_polytope({box.min - box.size(), box.max + box.size()});
  for (const Polytope::Face& face : polytope.faces) {
    clip(inner, {face.plane.normal, face.plane.offset - depth});
  }
  return inner;
}

}  // namespace vatbake
