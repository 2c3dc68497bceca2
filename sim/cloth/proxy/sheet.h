// A triangle mesh with only what the solver needs, and ways to walk it.
#pragma once

#include <cstdint>

#include "sim/core/runs.h"
#include "sim/geometry/math.h"

namespace vatbake::sim {

using Face = std::array<uint32_t, 3>;

struct ClothSheet {
  std::vector<Vec3> points;
  std::vector<Face> faces;
  std::vector<bool> is_pinned;  // one for each point
};

[[nodiscard]] inline TrianglePoints corners_of(std::span<const Vec3> points, const Face& face) {
  return {points[face[0]], points[face[1]], points[face[2]]};
}

[[nodiscard]] std::vector<TrianglePoints> triangles_of(const ClothSheet& sheet);
[[nodiscard]] double area_of(const ClothSheet& sheet);

/// One face's view of an edge.
struct FaceEdge {
  uint32_t from = 0;
  uint32_t to = 0;
  uint32_t apex = 0;  // the face's third corner
  uint32_t face = 0;

  [[nodiscard]] uint64_t key() const {
    return uint64_t{std::min(from, to)} << 32 | std::max(from, to);
  }
};

/// An edge, as all the faces on it see it. It has one face on a border, and usually two elsewhere.
using SharedEdge = std::span<const FaceEdge>;

/// Every edge of some faces, in a fixed order.
class SheetEdges {
 public:
  explicit SheetEdges(std::span<const Face> faces);
  SheetEdges(const SheetEdges&) = delete;
  SheetEdges& operator=(const SheetEdges&) = delete;

  [[nodiscard]] auto begin() const { return edges_.begin(); }
  [[nodiscard]] auto end() const { return edges_.end(); }

 private:
  std::vector<FaceEdge> sides_;
  std::vector<SharedEdge> edges_;
};

/// For each point, the faces that it is a corner of.
[[nodiscard]] std::vector<std::vector<uint32_t>> faces_at_points(const ClothSheet& sheet);

/// For each point, the lowest point that it is connected to. That names its panel.
[[nodiscard]] std::vector<uint32_t> panels_of(const ClothSheet& sheet);

/// For each point, whether it is on a border.
[[nodiscard]] std::vector<bool> border_of(const ClothSheet& sheet);

/// Drops the faces that repeat another or have a corner twice, and then the unused points.
void tidy(ClothSheet& sheet);

/// Turns faces over until neighbours agree on which side is the front.
void orient(ClothSheet& sheet);

/// The points in this order. Those that are left out must be in no face.
void reorder(ClothSheet& sheet, std::span<const uint32_t> order);

/// The shortest way along edges from a point to a pin.
struct PinPath {
  double length = std::numeric_limits<double>::infinity();  // m; infinite if there is none
  uint32_t pin = 0;
};

[[nodiscard]] std::vector<PinPath> paths_to_pins(const ClothSheet& sheet);

/// For each point, a third of the area of its faces.
[[nodiscard]] std::vector<double> areas_at_points(const ClothSheet& sheet);

/// The side of the squares of an even grid that has as many triangles and the same area.
[[nodiscard]] double spacing_of(const ClothSheet& sheet);

}  // namespace vatbake::sim
