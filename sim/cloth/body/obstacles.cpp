#include "sim/cloth/body/obstacles.h"

#include <Imath/ImathBoxAlgo.h>

#include "sim/pose/rig.h"

namespace vatbake::sim {
namespace {

// Cloth that is pinned inside an obstacle, as a collar is when the head nods, must come out of it
// by this much for each metre from the pin.
constexpr double way_out = 0.5;

/// An obstacle where a pose has put it.
struct Posed {
  const Obstacle& obstacle;
  Mat4 motion;
  Mat4 to_rest;
  double scale;

  Posed(const Obstacle& its_obstacle, std::span<const Mat4> motions)
      : obstacle(its_obstacle),
        motion(obstacle.node ? motions[*obstacle.node] : Mat4()),
        to_rest(motion.inverse()),
        scale(Vec3(motion[0][0], motion[0][1], motion[0][2]).length()) {}

  /// Endless unless it is a hull. Empty if a clip hides it with a scale of 0.
  [[nodiscard]] Box3 bounds() const {
    if (scale < 1e-3) return {};
    return obstacle.planes.empty() ? Box3(Vec3(-1e30), Vec3(1e30))
                                   : Imath::affineTransform(obstacle.bounds, motion);
  }

  [[nodiscard]] double distance(const Vec3& place) const {
    return clearance(obstacle, place * to_rest).distance * scale;
  }
};

/// The plane that best parts a point's way from the obstacle, unless one is farther than `reach`.
/// A plane that only parts its start would stop it at each joint between two hulls.
std::optional<Clearance> parting(const Obstacle& obstacle, const Vec3& from, const Vec3& way,
                                 double reach) {
  if (obstacle.planes.empty()) {
    const Clearance found = clearance(obstacle.shape, from);
    return found.distance < reach ? std::optional(found) : std::nullopt;
  }
  Clearance best{0, Vec3(0)};
  double widest = -std::numeric_limits<double>::infinity();
  for (const Plane& plane : obstacle.planes) {
    const double distance = plane.distance(from);
    if (distance <= widest) continue;
    if (distance > reach) return std::nullopt;
    const double least = distance + 0.5 * std::min(plane.normal.dot(way), 0.0);
    if (least > widest)
      std::tie(widest, best) = std::pair(least, Clearance{distance, plane.normal});
  }
  return best;
}

Obstacle obstacle_on(const Rig& rig, const Collider& collider, const std::optional<size_t>& bone) {
  Shape shape = shape_of(collider, bone ? std::optional(tip_of(rig, *bone)) : std::nullopt);
  if (bone) {
    const Transform& at = rig.rest_world[*bone];
    shape.frame.move = at.move + rotate(at.turn, shape.frame.move);
    shape.along = rotate(at.turn, shape.along);
  }
  return {collider.name.empty() ? "a collider" : '"' + collider.name + '"', bone, {}, {}, shape};
}

}  // namespace

Clearance clearance(const Obstacle& obstacle, const Vec3& point) {
  return parting(obstacle, point, Vec3(0), std::numeric_limits<double>::infinity())
      .value_or(Clearance{0, Vec3(0)});
}

std::vector<Obstacle> obstacles_of(const Collider& collider, const Model& model) {
  const Rig rig = rig_of(model);
  const std::optional<size_t> bone =
      collider.bone.empty() ? std::nullopt : std::optional(find_bone(rig, collider.bone));
  std::vector obstacles{obstacle_on(rig, collider, bone)};
  if (!collider.mirror) return obstacles;
  const auto reflected = [&](const Vec3& v) {
    return bone ? v * twin_signs(rig, *bone) : v - rig.left * (2 * v.dot(rig.left));
  };
  const std::optional<size_t> twin = bone ? std::optional(twin_of(rig, *bone)) : std::nullopt;
  Collider other = collider;
  other.position = reflected(collider.position);
  other.normal = reflected(collider.normal);
  if (collider.end) other.end = reflected(*collider.end);
  obstacles.push_back(obstacle_on(rig, other, twin));
  return obstacles;
}

ContactFinder::ContactFinder(const ClothSheet& sheet, std::vector<Obstacle> obstacles,
                             double margin)
    : sheet_(sheet),
      obstacles_(std::move(obstacles)),
      paths_(paths_to_pins(sheet)),
      margin_(margin),
      spacing_(spacing_of(sheet)) {}

std::vector<ClothContact> ContactFinder::contacts(std::span<const Vec3> places,
                                                  std::span<const Vec4f> velocities,
                                                  std::span<const Mat4> before,
                                                  std::span<const Mat4> after, double seconds,
                                                  bool is_posing) const {
  std::vector<ClothContact> found;
  if (obstacles_.empty()) return found;
  float fastest = 0;
  for (const Vec4f& velocity : velocities) fastest = std::max(fastest, velocity.length2());
  const double near = margin_ + 0.5 * spacing_;
  const Box3 cloth = bounds_of(places);
  for (const Obstacle& obstacle : obstacles_) {
    if (is_posing && obstacle.pierces) continue;
    const Posed posed(obstacle, before);
    const Posed next(obstacle, after);
    Box3 box = posed.bounds();
    if (box.isEmpty()) continue;
    box.extendBy(next.bounds());
    box = grown(box, near + std::sqrt(fastest) * seconds);
    std::pair<uint32_t, double> pin_gap(UINT32_MAX, 0);  // of the last pin that was asked about
    for (uint32_t i = 0; i < places.size() && box.intersects(cloth); ++i) {
      if (!box.intersects(places[i]) || sheet_.is_pinned[i]) continue;
      const Vec3 from = places[i] * posed.to_rest;
      const Vec3 way = (places[i] + xyz(velocities[i]) * seconds) * next.to_rest - from;
      const auto plane = parting(obstacle, from, way, near / posed.scale + way.length());
      if (!plane) continue;
      const auto& [length, pin] = paths_[i];
      if (pin != pin_gap.first) pin_gap = {pin, posed.distance(places[pin])};
      const double gap =
          plane->distance * posed.scale - std::min(margin_, pin_gap.second + way_out * length);
      Vec3 normal;
      posed.motion.multDirMatrix(plane->normal, normal);
      found.push_back(
          {i, normal.normalized(), static_cast<float>(gap), from * next.motion - places[i]});
    }
  }
  std::ranges::stable_sort(found, {}, &ClothContact::point);
  return found;
}

Intrusion ContactFinder::deepest(std::span<const Vec3> places,
                                 std::span<const Mat4> motions) const {
  Intrusion worst;
  for (const Obstacle& obstacle : obstacles_) {
    const Posed posed(obstacle, motions);
    const Box3 box = posed.bounds();
    for (size_t i = 0; i < places.size(); ++i) {
      if (!box.intersects(places[i]) || -posed.distance(places[i]) <= worst.depth) continue;
      const auto& [length, pin] = paths_[i];
      const double excused = std::min(0.0, posed.distance(places[pin]) + way_out * length);
      if (const double depth = excused - posed.distance(places[i]); depth > worst.depth)
        worst = {depth, obstacle.name};
    }
  }
  return worst;
}

}  // namespace vatbake::sim
