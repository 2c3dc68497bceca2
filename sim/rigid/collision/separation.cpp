// The gap between hulls A and B along a unit axis n is
//
//   gap(n) = min over a in A of n · a  −  max over b in B of n · b
//
// and their separation is the greatest gap over all axes: negative if they overlap.
//
// GJK (Gilbert, Johnson and Keerthi, 1988) only measures hulls that are apart. So overlapping
// hulls are first drawn apart along the last axis. The axis that GJK then finds is never worse,
// and repeating this climbs to the least depth, with no margins that would round off corners.
#include "sim/rigid/collision/separation.h"

#include <algorithm>

#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {
namespace {

constexpr int most_gjk_steps = 24;
constexpr int most_climbs = 4;
constexpr double converged = 1e-5;  // in world units

/// A vertex of a - b, and its weight in the point nearest the origin.
struct Corner {
  Vec3 point;
  std::array<int, 2> vertices;
  double weight = 1;
};

struct Simplex {
  std::array<Corner, 3> corners;
  size_t count = 0;
  Vec3 nearest;
};

Simplex nearest_on_edge(Corner a, Corner b) {
  const Vec3 along = b.point - a.point;
  const double reach = -a.point.dot(along);
  a.weight = b.weight = 1;
  if (reach <= 0) return {{a}, 1, a.point};
  if (reach >= along.length2()) return {{b}, 1, b.point};
  b.weight = reach / along.length2();
  a.weight = 1 - b.weight;
  return {{a, b}, 2, a.point + along * b.weight};
}

void keep_nearer(Simplex& best, const Simplex& other) {
  if (best.count == 0 || other.nearest.length2() < best.nearest.length2()) best = other;
}

Simplex nearest_on_triangle(Corner a, Corner b, Corner c) {
  const Vec3 normal = (b.point - a.point).cross(c.point - a.point);
  const double for_a = normal.dot(b.point.cross(c.point));
  const double for_b = normal.dot(c.point.cross(a.point));
  const double for_c = normal.dot(a.point.cross(b.point));
  Simplex best;
  if (for_a <= 0) keep_nearer(best, nearest_on_edge(b, c));
  if (for_b <= 0) keep_nearer(best, nearest_on_edge(a, c));
  if (for_c <= 0) keep_nearer(best, nearest_on_edge(a, b));
  if (best.count > 0) return best;
  const double scale = 1 / (for_a + for_b + for_c);
  a.weight = for_a * scale;
  b.weight = for_b * scale;
  c.weight = for_c * scale;
  return {{a, b, c}, 3, normal * (normal.dot(a.point) * scale)};
}

/// The part of the simplex and one more corner that is nearest the origin; empty if they hold it.
Simplex with_corner(const Simplex& simplex, const Corner& added) {
  const auto& [a, b, c] = simplex.corners;
  if (simplex.count == 0) return {{added}, 1, added.point};
  if (simplex.count == 1) return nearest_on_edge(a, added);
  if (simplex.count == 2) return nearest_on_triangle(a, b, added);
  Simplex best;
  const auto try_face = [&](const Corner& p, const Corner& q, const Corner& opposite) {
    const Vec3 normal = (p.point - added.point).cross(q.point - added.point);
    if (normal.dot(added.point) * normal.dot(opposite.point - added.point) >= 0) {
      keep_nearer(best, nearest_on_triangle(p, q, added));
    }
  };
  try_face(a, b, c);
  try_face(b, c, a);
  try_face(c, a, b);
  return best;
}

Corner corner_at(const HullPair& pair, std::array<int, 2> vertices, const btVector3& shift) {
  return {from_bullet(pair.a_to_b * pair.a.vertices[vertices[0]] + shift -
                      pair.b.vertices[vertices[1]]),
          vertices};
}

/// The vertices that face each other across `axis`.
std::array<int, 2> facing_vertices(const HullPair& pair, const btVector3& axis) {
  return {pair.a.vertices.farthest(-axis * pair.a_to_b.getBasis()), pair.b.vertices.farthest(axis)};
}

float gap_along(const HullPair& pair, const btVector3& axis) {
  const auto [a, b] = facing_vertices(pair, axis);
  return axis.dot(pair.a_to_b * pair.a.vertices[a] - pair.b.vertices[b]);
}

void store(const HullPair& pair, const Simplex& simplex, Separation& separation) {
  separation.corners = static_cast<int>(simplex.count);
  separation.on_b.setZero();
  for (size_t i = 0; i < simplex.count; ++i) {
    const Corner& corner = simplex.corners[i];
    separation.simplex[i] = corner.vertices;
    separation.on_b += pair.b.vertices[corner.vertices[1]] * static_cast<float>(corner.weight);
  }
}

/// Measures the pair as if a were moved by `shift`. Fails, changing nothing, if they then overlap.
bool gjk(const HullPair& pair, const btVector3& shift, Separation& separation) {
  Simplex simplex;
  for (size_t i = 0; i < static_cast<size_t>(separation.corners); ++i) {
    simplex = with_corner(simplex, corner_at(pair, separation.simplex[i], shift));
  }
  if (simplex.count == 0)
    simplex = with_corner(simplex, corner_at(pair, facing_vertices(pair, separation.axis), shift));
  for (int step = 0;; ++step) {
    const double distance = simplex.count == 0 ? 0 : std::sqrt(simplex.nearest.length2());
    if (distance < converged) return false;
    const Vec3 direction = simplex.nearest * (1 / distance);
    const btVector3 axis = to_bullet(direction);
    const Corner next = corner_at(pair, facing_vertices(pair, axis), shift);
    const double gap = next.point.dot(direction);
    if (distance - gap < converged || step == most_gjk_steps) {
      separation.axis = axis;
      separation.gap = static_cast<float>(gap) - shift.dot(axis);
      store(pair, simplex, separation);
      return true;
    }
    simplex = with_corner(simplex, next);
  }
}

/// Where to start climbing from, for hulls that overlap when they are first seen.
void start_from_best_face(const HullPair& pair, Separation& separation) {
  separation.gap = -BT_LARGE_FLOAT;
  const auto consider = [&](const btVector3& axis) {
    const float gap = gap_along(pair, axis);
    if (gap <= separation.gap) return;
    separation.gap = gap;
    separation.axis = axis;
  };
  for (int i = 0; i < pair.b.normals.size(); ++i) consider(pair.b.normals[i]);
  for (int i = 0; i < pair.a.normals.size(); ++i)
    consider(pair.a_to_b.getBasis() * -pair.a.normals[i]);
}

}  // namespace

void update_separation(const HullPair& pair, float enough, Separation& separation) {
  const btVector3 no_shift(0, 0, 0);
  const bool is_new = separation.axis.isZero();
  if (is_new) separation.axis = (pair.a_to_b * pair.a.center - pair.b.center).safeNormalize();
  const bool was_apart = is_new || separation.gap > tolerance::near;
  separation.gap = gap_along(pair, separation.axis);
  if (separation.gap > enough) return;
  if (was_apart && gjk(pair, no_shift, separation)) return;
  if (is_new) start_from_best_face(pair, separation);

  for (int climb = 0; climb < most_climbs; ++climb) {
    const btVector3 axis = separation.axis;
    const float shortfall = std::max(tolerance::standoff - separation.gap, 0.0F);
    if (!gjk(pair, axis * shortfall, separation)) return;
    if (shortfall == 0 || separation.axis.dot(axis) > 0.9995F) return;
  }
}

}  // namespace vatbake::sim
