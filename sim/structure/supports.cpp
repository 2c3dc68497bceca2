#include "sim/structure/supports.h"

#include <Imath/ImathMatrixAlgo.h>

#include "sim/core/disjoint_sets.h"
#include "sim/geometry/point_tree.h"
#include "sim/structure/contact_area.h"

namespace vatbake::sim {
namespace {

/// So that no bond is a mere line, which would bear no moment at all.
Bond with_some_width(Bond bond) {
  bond.spread +=
      (Mat3() - Imath::outerProduct(bond.normal, bond.normal)) * (1e-4 * bond.area * bond.area);
  return bond;
}

Bond square_bond(std::array<uint32_t, 2> pieces, const Vec3& center, const Vec3& normal,
                 double side) {
  return {pieces, side * side, center, normal,
          (Mat3() - Imath::outerProduct(normal, normal)) * (std::pow(side, 4) / 12)};
}

/// Over the piece's section just above the ground.
std::optional<Bond> ground_bond(uint32_t piece, const Body& body, double level, double touching) {
  const Box3 box = bounds_of(body);
  if (box.min.y > level + touching) return std::nullopt;
  const Vec3 up(0, 1, 0);
  const double height = std::min(std::max(level, box.min.y) + touching / 2, box.center().y);
  ContactArea contact{body.mass.center};
  for (Polytope hull : body.hulls) {
    clip(hull, {up, height});
    for (const auto& [plane, corners] : hull.faces) {
      for (size_t i = 2; i < corners.size() && plane.normal == up && plane.offset == height; ++i)
        contact.add(
            {hull.vertices[corners[0]], hull.vertices[corners[i - 1]], hull.vertices[corners[i]]},
            -up);
    }
  }
  if (contact.area <= 0) return std::nullopt;
  return contact.bond({piece, fixed_piece}, -up);
}

struct Prop {
  double length = 0;  // m
  uint32_t piece = 0;
  uint32_t other = fixed_piece;
};

/// The shorter half of the props that the floating pieces would need. With none standing, one prop
/// from the lowest piece to the ground.
std::vector<Prop> shortest_props(std::span<const Body> bodies, std::span<const uint32_t> floating,
                                 std::span<const uint32_t> standing) {
  if (standing.empty())
    return {
        {0, std::ranges::min(floating, {}, [&](uint32_t i) { return bodies[i].mass.center.y; })}};
  std::vector<Vec3> corners;
  std::vector<uint32_t> owners;
  for (const uint32_t i : standing) {
    for (const Polytope& hull : bodies[i].hulls)
      corners.insert(corners.end(), hull.vertices.begin(), hull.vertices.end());
    owners.resize(corners.size(), i);
  }
  const PointTree tree(corners);
  std::vector<Prop> props;
  for (const uint32_t i : floating) {
    const uint32_t corner = tree.nearest(bodies[i].mass.center, 1)[0];
    props.push_back({(corners[corner] - bodies[i].mass.center).length(), i, owners[corner]});
  }
  std::ranges::stable_sort(props, {}, &Prop::length);
  props.resize(props.size() / 2 + 1);
  return props;
}

Bond bond_of(const Prop& prop, std::span<const Body> bodies, std::span<const Role> roles) {
  const auto [length, piece, other] = prop;
  const Vec3& center = bodies[piece].mass.center;
  const Vec3 toward =
      other == fixed_piece ? Vec3(0) : (bodies[other].mass.center - center).normalized();
  const bool is_fixed = other == fixed_piece || roles[other] == Role::is_pinned;
  return square_bond({piece, is_fixed ? fixed_piece : other}, center,
                     toward == Vec3(0) ? Vec3(0, -1, 0) : toward,
                     std::cbrt(bodies[piece].mass.volume));
}

/// Joins each part that floats to the nearest that does not, the nearest parts first.
void add_props(std::span<const Body> bodies, std::span<const Role> roles,
               std::vector<Bond>& bonds) {
  const auto ground = static_cast<uint32_t>(bodies.size());
  DisjointSets together(bodies.size() + 1);
  for (const Bond& bond : bonds) together.join(bond.pieces[0], std::min(bond.pieces[1], ground));
  for (uint32_t i = 0; i < ground; ++i) {
    if (roles[i] == Role::is_pinned) together.join(i, ground);
  }
  const auto stands = [&](uint32_t piece) { return together.find(piece) == together.find(ground); };
  for (;;) {
    std::vector<uint32_t> standing;
    std::vector<uint32_t> floating;
    for (uint32_t i = 0; i < ground; ++i) {
      if (roles[i] != Role::takes_no_part) (stands(i) ? standing : floating).push_back(i);
    }
    if (floating.empty()) return;
    for (const Prop& prop : shortest_props(bodies, floating, standing)) {
      if (stands(prop.piece)) continue;
      together.join(prop.piece, ground);
      bonds.push_back(bond_of(prop, bodies, roles));
    }
  }
}

}  // namespace

std::vector<Bond> with_supports(std::span<const Bond> bonds, std::span<const Body> bodies,
                                std::span<const Role> roles, double ground_level, double touching) {
  std::vector<Bond> all;
  for (Bond bond : bonds) {
    auto& [a, b] = bond.pieces;
    if (roles[a] == Role::is_pinned) {
      std::swap(a, b);
      bond.normal = -bond.normal;
    }
    if (roles[a] != Role::bears || roles[b] == Role::takes_no_part) continue;
    if (roles[b] == Role::is_pinned) b = fixed_piece;
    all.push_back(with_some_width(bond));
  }
  const double level = std::max(ground_level, bounds_of(bodies).min.y);
  for (uint32_t i = 0; i < bodies.size(); ++i) {
    if (roles[i] != Role::bears) continue;
    if (const std::optional<Bond> bond = ground_bond(i, bodies[i], level, touching))
      all.push_back(with_some_width(*bond));
  }
  add_props(bodies, roles, all);
  return all;
}

}  // namespace vatbake::sim
