#include "sim/fracture/repair/exposure.h"

#include "sim/geometry/sampling.h"

namespace vatbake::sim {
namespace {

// Of the model's size, or its square.
constexpr double standoff = 2e-4;  // rays start this far off the cap
constexpr double area_per_ray = 2e-4;
constexpr double least_noticed = 2e-4;  // area

constexpr double most_rays = 400;      // on one cap, besides a few on each triangle
constexpr double least_in_view = 0.1;  // of a cap; less is a glimpse through a chink
constexpr double least_hiding = 0.2;   // of what is in view

/// Shares of the rays from one triangle.
struct Sight {
  double seen = 0;
  double hiding = 0;
};

Sight sight_of(const TrianglePoints& corners, int rays, const TriangleTree& whole, double lift,
               Random& random) {
  const Vec3 normal = area_vector(corners).normalized();
  Sight sight;
  for (int ray = 0; ray < rays; ++ray) {
    const Vec3 origin = random_point(random, corners) + normal * lift;
    Vec3 toward =
        (normal + random_direction(random)).normalized();  // more often where it looks larger
    if (normal.y > -0.5) toward.y = std::abs(toward.y);
    const double slope = toward.dot(normal);
    if (toward.y < 0 || slope < 0.1 || whole.first_hit(origin, toward)) continue;
    const std::optional<Hit> behind = whole.first_hit(origin, -toward);
    if (behind && !behind->is_front && behind->distance * slope < 2 * lift) continue;  // flush
    sight.seen += 1.0 / rays;
    sight.hiding += behind && behind->is_front ? 1.0 / rays : 0;
  }
  return sight;
}

/// A missing side meets its neighbours at corners. A window's cap would carry on the wall round it,
/// or lie at the back of a recess. This gives the length of the second kind of edge less the first.
double length_in_wall(const Corners& corners, const Shell& shell, const Rim& rim) {
  const Vec3 normal = shell.area_of({corners}).normalized();
  double length = 0;
  for (size_t side = 0; side < 3; ++side) {
    const auto across = rim.find({corners[side], corners[(side + 1) % 3]});
    if (across == rim.end()) continue;
    const Vec3 along = shell.points[across->first.second] - shell.points[across->first.first];
    const double bend = std::atan2(normal.cross(across->second).dot(along.normalized()),
                                   normal.dot(across->second));
    length += along.length() * (bend < 30 * degree && bend > -150 * degree ? 1 : -0.5);
  }
  return length;
}

}  // namespace

Exposure exposure_of(const Cap& cap, const Shell& shell, const Rim& rim, const TriangleTree& whole,
                     double model_size) {
  const auto faces_down = [](const Vec3& area) { return area.y <= -0.95 * area.length(); };
  double cap_area = 0;
  for (const Corners& corners : cap.triangles) {
    const Vec3 area = shell.area_of({corners});
    cap_area += faces_down(area) ? 0 : area.length();
  }
  const double noticed = least_noticed * model_size * model_size;
  if (cap_area < noticed) return Exposure::hidden;

  const double per_ray = std::max(area_per_ray * model_size * model_size, cap_area / most_rays);
  Random random(0);
  Sight total;  // m²
  double in_wall = 0;
  for (const Corners& corners : cap.triangles) {
    const Vec3 area = shell.area_of({corners});
    if (faces_down(area)) continue;
    const int rays = static_cast<int>(area.length() / std::min(per_ray, cap_area / 24)) + 2;
    const Sight sight =
        sight_of(shell.corners_of({corners}), rays, whole, standoff * model_size, random);
    total.seen += sight.seen * area.length();
    total.hiding += sight.hiding * area.length();
    in_wall += sight.seen * length_in_wall(corners, shell, rim);
  }
  if (total.seen < std::clamp(least_in_view * cap_area, noticed, 10 * noticed))
    return Exposure::hidden;
  const bool is_window = in_wall > 0 && cap.triangles.size() > 1;
  return is_window || total.hiding > least_hiding * total.seen ? Exposure::covers
                                                               : Exposure::exposed;
}

}  // namespace vatbake::sim
