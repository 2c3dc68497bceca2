#include "tests/support/solids.h"

#include <map>

#include "sim/fracture/cut/cut.h"

namespace vatbake::test {
namespace {

double area_where(const Mesh& mesh, bool is_inside) {
  double area = 0;
  for (const Triangle& triangle : mesh.triangles) {
    if ((triangle.material == inside_material) == is_inside)
      area += area_vector(corners_of(mesh, triangle)).length();
  }
  return area;
}

}  // namespace

Mesh torus(double radius, double tube, int sides) {
  std::vector<std::vector<Vec3>> rings;
  for (int i = 0; i <= sides; ++i) {
    const double angle = 2 * pi * (i % sides) / sides;
    rings.push_back(samples::ring(radius + tube * std::cos(angle), tube * std::sin(angle), sides));
  }
  return samples::loft(rings, 0, samples::Ends::none);
}

Mesh inside_out(Mesh mesh) {
  for (Triangle& triangle : mesh.triangles) std::swap(triangle.corners[0], triangle.corners[1]);
  return mesh;
}

size_t open_edge_count(const Mesh& mesh) {
  using Point = std::tuple<float, float, float>;
  std::map<std::pair<Point, Point>, int> balance;
  for (const TrianglePoints& corners : triangles_of(mesh)) {
    for (size_t i = 0; i < 3; ++i) {
      const Point from(corners[i].x, corners[i].y, corners[i].z);
      const Point to(corners[(i + 1) % 3].x, corners[(i + 1) % 3].y, corners[(i + 1) % 3].z);
      if (from != to) balance[std::minmax(from, to)] += from < to ? 1 : -1;
    }
  }
  size_t count = 0;
  for (const auto& [edge, lead] : balance) count += static_cast<size_t>(std::abs(lead));
  return count;
}

double inside_area(const Mesh& mesh) {
  return area_where(mesh, true);
}

double outside_area(const Mesh& mesh) {
  return area_where(mesh, false);
}

bool is_blocked(const Mesh& mesh, const Vec3& from, const Vec3& to) {
  const std::optional<Hit> hit =
      TriangleTree(triangles_of(mesh)).first_hit(from, (to - from).normalized());
  return hit && hit->distance < (to - from).length();
}

Broken broken(const Mesh& mesh, size_t count, const CutSettings& settings, uint64_t seed) {
  Broken result;
  bake::Pieces pieces{.palette{std::vector<Material>(inside_material)}};
  const sim::RepairedModel repaired = with_placed_cuts(
      sim::repair_model({{{{"model", mesh}}}}, pieces.palette, {{{"*", settings.made_of}}},
                        settings.repair, result.notes, no_progress),
      settings.cuts, result.notes);
  pieces.cut = cut_model(repaired, count, true, settings.pattern, seed, result.notes, no_progress);
  for (const sim::CutPiece& piece : pieces.cut->pieces) pieces.parts.push_back({piece.name});
  result.pieces = dress(std::move(pieces), settings.dress, {}, seed, result.notes).parts;
  return result;
}

}  // namespace vatbake::test
