#include "sim/rigid/collision/contacts.h"

#include <algorithm>

#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {
namespace {

using Polygon = std::vector<btVector3>;

/// A face turned further than this from the axis touches only with an edge or a corner.
constexpr float least_facing = 0.7F;

/// Keeps the part of `polygon` behind the plane.
void clip_polygon(Polygon& polygon, const btVector3& outward, float offset, Polygon& scratch) {
  scratch.clear();
  const btVector3* from = &polygon.back();
  float before = outward.dot(*from) - offset;
  for (const btVector3& to : polygon) {
    const float after = outward.dot(to) - offset;
    if ((before > 0) != (after > 0)) scratch.push_back(from->lerp(to, before / (before - after)));
    if (after <= 0) scratch.push_back(to);
    from = &to;
    before = after;
  }
  polygon.swap(scratch);
}

/// Contacts where the face of each hull that looks most toward the other overlap, along `axis`.
void add_face_contacts(const HullPair& pair, const btVector3& axis, float reach,
                       std::vector<Contact>& contacts) {
  const btMatrix3x3& turn = pair.a_to_b.getBasis();
  const int face_a = pair.a.normals.farthest(-axis * turn);
  const int face_b = pair.b.normals.farthest(axis);
  const btVector3 normal_a = turn * pair.a.normals[face_a];
  const btVector3 normal_b = pair.b.normals[face_b];
  const bool b_is_flatter = normal_b.dot(axis) >= -normal_a.dot(axis);
  const btVector3& normal = b_is_flatter ? normal_b : normal_a;
  const float facing = std::abs(normal.dot(axis));
  if (facing < least_facing) return;

  thread_local Polygon a;
  thread_local Polygon b;
  thread_local Polygon scratch;
  a.clear();
  b.clear();
  for (const int corner : pair.a.face(face_a)) a.push_back(pair.a_to_b * pair.a.vertices[corner]);
  for (const int corner : pair.b.face(face_b)) b.push_back(pair.b.vertices[corner]);
  const Polygon& flat = b_is_flatter ? b : a;
  Polygon& clipped = b_is_flatter ? a : b;
  const btVector3 up = b_is_flatter ? axis : -axis;
  const btVector3* from = &flat.back();
  for (const btVector3& to : flat) {
    const btVector3 outward = (to - *from).cross(up);
    // A speck of an edge has no direction to speak of.
    if (outward.length2() > 1e-9F) clip_polygon(clipped, outward, outward.dot(to), scratch);
    if (clipped.empty()) return;
    from = &to;
  }
  for (const btVector3& point : clipped) {
    const float gap = normal.dot(point - flat[0]) / facing;
    if (gap <= reach) contacts.push_back({b_is_flatter ? point - axis * gap : point, axis, gap});
  }
}

/// Keeps the deepest contact, and the three that a tip about it would bring down first: those that
/// are far from it, each in another direction, for how much higher they are.
void keep_four(std::vector<Contact>& contacts) {
  if (contacts.size() <= most_contacts) return;
  std::swap(contacts[0], *std::ranges::min_element(contacts, {}, &Contact::gap));
  const Contact first = contacts[0];
  const auto pick = [&](size_t place, auto spread) {
    const auto rest = std::span(contacts).subspan(place);
    std::swap(rest[0], *std::ranges::max_element(rest, {}, [&](const Contact& contact) {
                return spread(contact.on_b - first.on_b) /
                       (contact.gap - first.gap + 4 * tolerance::near);
              }));
  };
  pick(1, [](const btVector3& from) { return from.length(); });
  const btVector3 along = (contacts[1].on_b - first.on_b).safeNormalize();
  const btVector3 left = first.normal.cross(along);
  pick(2, [&](const btVector3& from) { return left.dot(from) - along.dot(from) / 2; });
  pick(3, [&](const btVector3& from) { return -left.dot(from) - along.dot(from) / 2; });
  contacts.resize(most_contacts);
}

}  // namespace

void hull_contacts(const HullPair& pair, const Separation& separation, float reach,
                   std::vector<Contact>& contacts) {
  contacts.clear();
  if (separation.gap > reach) return;
  add_face_contacts(pair, separation.axis, reach, contacts);
  const auto is_deepest = [&](const Contact& c) {
    return c.gap < separation.gap + tolerance::slop;
  };
  if (std::ranges::none_of(contacts, is_deepest)) {
    contacts.push_back({separation.on_b, separation.axis, separation.gap});
  }
  keep_four(contacts);
}

// The space above the ground is convex, so a hull can only touch it with vertices.
void ground_contacts(const Hull& hull, const btTransform& to_world, const Ground& ground,
                     float reach, std::vector<Contact>& contacts) {
  contacts.clear();
  const Vec3 center = from_bullet(to_world * hull.center);
  const double radius = hull.radius + reach;
  if (ground.height_above(center) >
      radius * (ground.gradient(center).length() + radius * ground.curvature))
    return;
  for (int i = 0; i < hull.vertices.size(); ++i) {
    const Vec3 point = from_bullet(to_world * hull.vertices[i]);
    const Vec3 normal = ground.gradient(point).normalized();
    const double gap = ground.height_above(point) * normal.y;
    if (gap <= reach)
      contacts.push_back(
          {to_bullet(point - normal * gap), to_bullet(normal), static_cast<float>(gap)});
  }
  keep_four(contacts);
}

}  // namespace vatbake::sim
