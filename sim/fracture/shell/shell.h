// Surfaces as repair and cutting see them: shared points with no seams, and for each triangle a
// tag that says how it is to look. Attributes are only worked out at the very end, from the tags.
#pragma once

#include <compare>
#include <vector>

#include "sim/fracture/shell/edges.h"
#include "sim/geometry/triangle_tree.h"
#include "sim/scene/mesh.h"

namespace vatbake::sim {

/// Until they are roughened, facets with equal tags lie in one plane, and may be triangulated
/// afresh as one face.
struct Surface {
  enum class Kind : uint32_t {
    outside,  // part of the source's triangle `source`
    lining,   // the back or rim of a thickened sheet, which looks like triangle `source`
    cap,      // closes a hole or lines a hollow, in the inside material
    joint,    // parts two boards, or the sides of a placed cut, in the inside material
    cut,      // parts the cells `source` and `serial`, in the inside material
  };

  Kind kind = Kind::outside;
  uint32_t source = 0;
  uint32_t serial = 0;

  auto operator<=>(const Surface&) const = default;  // NOLINT(modernize-use-nullptr): no pointer
  [[nodiscard]] bool is_inside() const { return kind != Kind::outside && kind != Kind::lining; }
};

struct Facet {
  Corners corners{};
  Surface surface;
};

/// Closed when as many edges run from each point to another as run back.
struct Shell {
  std::vector<Vec3> points;
  std::vector<Facet> facets;

  [[nodiscard]] TrianglePoints corners_of(const Facet& facet) const {
    return {points[facet.corners[0]], points[facet.corners[1]], points[facet.corners[2]]};
  }
  [[nodiscard]] Vec3 area_of(const Facet& facet) const { return area_vector(corners_of(facet)); }

  /// Edges are numbered as in edges.h.
  [[nodiscard]] uint32_t start_of(uint32_t edge) const {
    return facets[edge / 3].corners[edge % 3];
  }
  [[nodiscard]] uint32_t end_of(uint32_t edge) const { return start_of(next_edge(edge)); }
  [[nodiscard]] double length_of(uint32_t edge) const {
    return (points[end_of(edge)] - points[start_of(edge)]).length();
  }
};

/// Negative if it is inside out. It must be closed.
[[nodiscard]] double volume_of(const Shell& shell);
[[nodiscard]] double area_of(const Shell& shell);

[[nodiscard]] Twins pair_edges(const Shell& shell);
[[nodiscard]] TriangleTree tree_of(const Shell& shell);

/// The edges that no other runs back along.
[[nodiscard]] std::vector<uint32_t> open_edges(const Shell& shell);

/// Whether the two facets on these twin edges lie on top of each other.
[[nodiscard]] bool is_fold(const Shell& shell, uint32_t edge, uint32_t twin);

void turn_over(Facet& facet);
void append(Shell& shell, const Shell& more);

/// The parts that share no point, each with only the points that it uses.
[[nodiscard]] std::vector<Shell> components_of(const Shell& shell);

}  // namespace vatbake::sim
