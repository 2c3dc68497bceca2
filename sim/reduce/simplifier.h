// Edge collapse by quadrics, over all pieces at once. Vertices at one point move as one, whichever
// pieces they are of, so each piece stays closed and no crack opens. meshoptimizer cannot do this:
// it locks every point where more than two surfaces meet.
#pragma once

#include <optional>
#include <queue>

#include "sim/scene/mesh.h"

namespace vatbake::sim {

/// A triangle's corner, as the vertices of the first mesh that it takes each thing from.
struct Corner {
  uint32_t place = 0;    // position; the same for all corners at one point
  uint32_t shading = 0;  // normal and tangent
  uint32_t paint = 0;    // UVs and colours
};

struct LodFacet {
  std::array<Corner, 3> corners;
  uint32_t triangle = 0;  // of the first mesh
};

/// A weighted sum of squared distances from planes.
class Quadric {
 public:
  Quadric() = default;
  Quadric(const Vec3& normal, const Vec3& point, double weight);

  void operator+=(const Quadric& other);
  [[nodiscard]] double at(const Vec3& point) const;

 private:
  std::array<double, 10> terms_{};
};

class Simplifier {
 public:
  /// `poses` has the positions at rest, and then in any other poses whose shapes are to be kept.
  /// `places` has the vertex that stands for each. `weights` says how much each triangle matters.
  /// Every UV set of the mesh must be for its look.
  Simplifier(Mesh mesh, std::vector<std::vector<Vec3>> poses, std::span<const uint32_t> places,
             std::vector<double> weights);

  /// Goes on from where it left off, until no more than that many triangles are left.
  void reduce_to(size_t triangles);

  [[nodiscard]] std::vector<LodFacet> facets() const;

  /// Roughly how far the surface has moved, in metres.
  [[nodiscard]] double error() const { return error_; }

 private:
  struct Collapse {
    double cost = 0;
    uint32_t from = 0;
    uint32_t to = 0;

    auto operator<=>(const Collapse&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  [[nodiscard]] TrianglePoints points_of(const LodFacet& facet, size_t pose) const;
  [[nodiscard]] bool shades_alike(uint32_t a, uint32_t b) const;
  [[nodiscard]] bool is_painted_alike(uint32_t a, uint32_t b) const;
  [[nodiscard]] bool is_seam(const LodFacet& facet, size_t side) const;
  void add_quadrics(const LodFacet& facet);
  [[nodiscard]] double distortion(uint32_t from, uint32_t to) const;
  [[nodiscard]] double folding(uint32_t from, uint32_t to) const;
  [[nodiscard]] std::vector<uint32_t> neighbours_of(uint32_t place) const;
  [[nodiscard]] std::optional<Collapse> cheapest_collapse(uint32_t from) const;
  void move_corner(LodFacet& facet, const Collapse& collapse, std::span<const uint32_t> lost) const;
  void apply(const Collapse& collapse);

  Mesh mesh_;
  std::vector<std::vector<Vec3>> poses_;
  std::vector<double> weights_;
  std::vector<LodFacet> facets_;
  std::vector<std::vector<uint32_t>> around_;  // by place: the facets that are left
  std::vector<Quadric> quadrics_;              // by place, and then by pose
  std::vector<double> areas_;                  // m², by place: of all that it stands for
  std::priority_queue<Collapse, std::vector<Collapse>, std::greater<>> queue_;
  size_t count_ = 0;
  double error_ = 0;
};

}  // namespace vatbake::sim
