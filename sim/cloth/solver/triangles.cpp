#include "sim/cloth/solver/triangles.h"

#include <map>

namespace vatbake::sim {
namespace {

/// Groups of faces that share no point.
std::vector<std::vector<Face>> colours_of(std::span<const Face> faces) {
  std::vector<std::vector<Face>> colours;
  std::map<uint32_t, std::vector<size_t>> taken;  // the colours at each point
  for (const Face& face : faces) {
    const std::array lists{&taken[face[0]], &taken[face[1]], &taken[face[2]]};
    size_t colour = 0;
    const auto has_it = [&](const auto* list) { return std::ranges::count(*list, colour) > 0; };
    while (std::ranges::any_of(lists, has_it)) ++colour;
    for (auto* list : lists) list->push_back(colour);
    (colour == colours.size() ? colours.emplace_back() : colours[colour]).push_back(face);
  }
  return colours;
}

/// With no sides and no weights, such a lane moves nothing.
TriangleBatch unused_batch(uint32_t spare) {
  TriangleBatch batch{};
  for (LanePoints& points : batch.points) points.fill(spare);
  batch.mobility[0].fill(1);
  batch.mobility[1].fill(1);
  return batch;
}

void set_lane(TriangleBatch& batch, size_t lane, const Face& face, std::span<const Vec3> rest,
              std::span<const float> inverse_masses) {
  const TrianglePoints corners = corners_of(rest, face);
  const Vec3 area = area_vector(corners);
  const Vec3 normal = area.normalized();
  // The threads run across the cloth and up it. On level cloth they run along x and z.
  const Vec3 u =
      (std::abs(normal.y) < 0.95 ? Vec3(0, 1, 0) : Vec3(0, 0, 1)).cross(normal).normalized();
  const Vec3 v = normal.cross(u);
  const Vec3 a = corners[1] - corners[0];
  const Vec3 b = corners[2] - corners[0];
  const double twice = 2 * area.length();
  const std::array parts{Vec2(b.dot(v), -b.dot(u)) / twice, Vec2(-a.dot(v), a.dot(u)) / twice};
  Vec3 mobility(0);
  for (size_t k = 0; k < 3; ++k) {
    const Vec2 part = k == 0 ? -parts[0] - parts[1] : parts[k - 1];
    mobility += Vec3(part.x * part.x, part.y * part.y, part.x * part.y) * inverse_masses[face[k]];
    batch.points[k][lane] = face[k];
  }
  for (size_t k = 0; k < 2; ++k) {
    batch.along_u[k][lane] = static_cast<float>(parts[k].x);
    batch.along_v[k][lane] = static_cast<float>(parts[k].y);
  }
  // A thread between two pins cannot move, and must not ask for an endless impulse.
  const double least = 0.02 * (mobility.x + mobility.y);
  batch.mobility[0][lane] = static_cast<float>(std::max(mobility.x, least));
  batch.mobility[1][lane] = static_cast<float>(std::max(mobility.y, least));
  batch.mobility[2][lane] = static_cast<float>(mobility.z);
  batch.inverse_area[lane] = static_cast<float>(2 / twice);
}

}  // namespace

std::vector<TriangleBatch> batches_of(std::span<const Face> faces, std::span<const Vec3> rest,
                                      std::span<const float> inverse_masses, uint32_t spare) {
  std::vector<TriangleBatch> batches;
  for (const std::vector<Face>& colour : colours_of(faces)) {
    for (size_t i = 0; i < colour.size(); ++i) {
      if (i % cloth_lanes == 0) batches.push_back(unused_batch(spare));
      set_lane(batches.back(), i % cloth_lanes, colour[i], rest, inverse_masses);
    }
  }
  return batches;
}

void start_tick(std::span<TriangleBatch> batches, std::span<const Vec3> places) {
  for (TriangleBatch& batch : batches) {
    for (size_t lane = 0; lane < cloth_lanes; ++lane) {
      for (size_t k = 0; k < 2; ++k) {
        const Vec3f side(places[batch.points[k + 1][lane]] - places[batch.points[0][lane]]);
        batch.sides[k][0][lane] = side.x;
        batch.sides[k][1][lane] = side.y;
        batch.sides[k][2][lane] = side.z;
      }
    }
  }
}

}  // namespace vatbake::sim
