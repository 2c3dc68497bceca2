// Carries the visible mesh on the sheet that is simulated.
#pragma once

#include "sim/cloth/proxy/sheet.h"
#include "sim/geometry/triangle_tree.h"
#include "sim/scene/mesh.h"

namespace vatbake::sim {

/// The point of some triangles that is nearest to a place.
struct Foot {
  uint32_t triangle = 0;
  Vec3 weights;  // of its corners
};

[[nodiscard]] Foot foot_of(const TriangleTree& tree, const Vec3& place);

/// A rigid move of the sheet moves the mesh, its normals and its tangents in just the same way.
class MeshCarrier {
 public:
  /// The mesh lies on or near the sheet. It has no skin and no morph targets.
  MeshCarrier(ClothSheet sheet, Mesh mesh);

  /// Where the mesh's vertices are when the sheet's points are here.
  [[nodiscard]] std::vector<Vec3> positions(std::span<const Vec3> points) const;

  /// The mesh with its vertices here, and its normals and tangents turned with its surface.
  [[nodiscard]] Mesh mesh_at(std::vector<Vec3> positions) const;

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }

  /// The sheet's point that is nearest to a vertex.
  [[nodiscard]] uint32_t point_under(size_t vertex) const;

  /// Whether only pins carry a vertex.
  [[nodiscard]] bool is_pinned(size_t vertex) const;

 private:
  /// Finds how a surface has turned at each of its points.
  struct Turner {
    std::vector<Face> faces;
    std::vector<Mat3> from_rest;  // for each face: into its own axes, and scaled by its weight

    Turner() = default;
    Turner(std::span<const Vec3> rest, std::vector<Face> its_faces);
    [[nodiscard]] std::vector<Mat3> summed_turns(std::span<const Vec3> points) const;
  };

  ClothSheet sheet_;
  Mesh mesh_;
  std::vector<Foot> feet_;        // of each vertex, on the sheet
  std::vector<uint32_t> shaded_;  // for each vertex, the first with its place and its normal
  bool is_on_points_ = true;      // every vertex is at a point of the sheet
  Turner sheet_turner_;
  Turner mesh_turner_;
};

}  // namespace vatbake::sim
