#include "sim/chips/chips.h"

#include "sim/collapse/moments.h"
#include "sim/core/assert.h"
#include "sim/core/parallel.h"
#include "sim/geometry/distance.h"
#include "sim/geometry/sampling.h"
#include "sim/geometry/triangle_tree.h"
#include "sim/rigid/world.h"

namespace vatbake::sim {
namespace {

// Of the median piece's size.
constexpr double smallest_chip = 0.018;  // its radius
constexpr double largest_chip = 0.06;

// Of √(g · that size).
constexpr double hard_landing = 0.3;
constexpr double launch_speed = 0.3;

constexpr double latest_share = 0.8;  // of the clip; a later chip would end it in the air
constexpr double most_growth = 8;     // more would coarsen the scales of Houdini's layout

/// A moment at which chips may break off.
struct Break {
  size_t frame = 0;
  size_t piece = 0;
  const Bond* bond = nullptr;  // that parts, or else it is a landing
  Vec3 jolt{0};                // m/s, of a landing
  double weight = 0;
};

std::vector<Break> breaks_in(std::span<const Bond> bonds, const ChipWorld& world, double size) {
  const Motion& motion = world.motion;
  const auto latest = static_cast<size_t>(latest_share * static_cast<double>(motion.frames));
  std::vector<Break> breaks;
  for (const Bond& bond : bonds) {
    const size_t frame = parting_frame(motion, bond, size).value_or(latest);
    if (frame >= latest ||
        point_at(motion, bond.pieces[0], frame, bond.center).y <= world.ground_level)
      continue;
    for (const uint32_t piece : bond.pieces)
      breaks.push_back({frame - 1, piece, &bond, Vec3(0), std::sqrt(bond.area) / size / 2});
  }
  const double least = hard_landing * std::sqrt(world.gravity * size);
  for (const auto& [frame, piece, jolt] :
       landings_in(motion, world.bodies, world.ground_level, world.gravity, least)) {
    if (frame + 1 < latest)
      breaks.push_back({frame, piece, nullptr, jolt,
                        jolt.length() / least * diameter_of(world.bodies[piece]) / size / 2});
  }
  return breaks;
}

/// Where a chip comes from on the piece at rest, and the way that it leaves.
struct Origin {
  Vec3 point;
  Vec3 way;
};

Origin origin_of(const Break& at, const Part& piece, const ChipWorld& world, const Vec3& middle,
                 Random& random) {
  if (at.bond == nullptr) {
    const Vec3 toward =
        rotate(~Quat(world.motion.at(at.piece, at.frame).rotation), -at.jolt.normalized());
    const Vec3 aim = toward + random_direction(random) * 0.4;
    const std::vector<Vec3>& points = piece.mesh.positions;
    const Vec3& corner =
        *std::max_element(points.begin(), points.end(),
                          [&](const Vec3& a, const Vec3& b) { return a.dot(aim) < b.dot(aim); });
    return {corner,
            (toward.cross(random_direction(random)).normalized() * 1.5 - toward).normalized()};
  }
  // The edge of the bond that faces outward is the one that is seen to crumble.
  const Vec3 outward =
      ((at.bond->center - middle) * Vec3(1, 0, 1)).normalized() + random_direction(random) * 0.9;
  const Vec3 way = (outward - at.bond->normal * at.bond->normal.dot(outward)).normalized();
  return {at.bond->center +
              way * std::sqrt(3 * std::max(way.dot(way * at.bond->spread), 0.0) / at.bond->area),
          way};
}

/// The first place near `point` that has that much room within the piece, or else the roomiest.
std::pair<Vec3, double> hiding_place(const TriangleTree& piece, const Vec3& point,
                                     const Vec3& center, double radius, Random& random) {
  std::pair<Vec3, double> best(center, 0);
  constexpr int tries = 48;
  for (int i = 1; i <= tries && best.second < radius; ++i) {
    // Half way through the piece from a face near the point finds the middle of even a thin one.
    const Vec3 near = mix(point, center, 0.8 * i / tries) + random_direction(random) * radius;
    const TrianglePoints& face = piece.triangles()[piece.nearest(near).triangle];
    const Vec3 inward = -area_vector(face).normalized();
    const Vec3 start =
        mix(nearest_on_triangle(face, near), center_of(face), 0.1) + inward * (1e-3 * radius);
    const std::optional<Hit> far_side = piece.first_hit(start, inward);
    if (!far_side || far_side->is_front) continue;
    const Vec3 place = start + inward * std::min(far_side->distance / 2, 1.3 * radius);
    if (const double room = piece.nearest(place).distance; room > best.second) best = {place, room};
  }
  return best;
}

/// An uneven double pyramid, as six triangles are the fewest that look like a stone.
Polytope chip_shape(MadeOf kind, const Vec3& center, double radius, Random& random) {
  Vec3 stretch(1, 0.85, 0.75);
  if (kind == MadeOf::wood) stretch = {1, 0.28, 0.2};
  if (kind == MadeOf::glass || kind == MadeOf::foliage || kind == MadeOf::metal)
    stretch = {0.15, 1, 0.7};
  const Vec3 axis = random_direction(random);
  const Quat turn = axis_angle(axis, random.uniform(0, pi));
  Polytope shape;
  const auto add = [&](const Vec3& corner) {
    shape.vertices.push_back(center +
                             rotate(turn, corner * stretch) * (radius * random.uniform(0.7, 1)));
  };
  for (int i = 0; i < 3; ++i) {
    const double angle = 2 * pi / 3 * (i + random.uniform(-0.15, 0.15));
    add({0, std::cos(angle), std::sin(angle)});
  }
  add({1, 0, 0});
  add({-1, 0, 0});
  for (uint32_t i = 0; i < 3; ++i) {
    for (const auto& corners : {std::vector{i, (i + 1) % 3, 3U}, std::vector{(i + 1) % 3, i, 4U}}) {
      const Vec3& first = shape.vertices[corners[0]];
      const Vec3 normal =
          area_vector({first, shape.vertices[corners[1]], shape.vertices[corners[2]]}).normalized();
      shape.faces.push_back({{normal, normal.dot(first)}, corners});
    }
  }
  return shape;
}

}  // namespace

Chips make_chips(const ChipSources& sources, const ChipWorld& world, size_t count, uint64_t seed) {
  VATBAKE_ASSERT(sources.parts.size() == world.bodies.size());
  const double size = typical_size(world.bodies);
  const std::vector<Break> breaks = breaks_in(sources.bonds, world, size);
  std::vector<double> weight_so_far;
  double total = 0;
  for (const Break& each : breaks)
    weight_so_far.push_back(total += each.weight *
                                     (sources.made_of[each.piece] == MadeOf::metal ? 1e-3 : 1));
  if (breaks.empty()) return {};

  const Vec3 middle = bounds_of(world.bodies).center();
  Chips chips{std::vector<Body>(count), std::vector<size_t>(count)};
  std::vector<Launch> launches(count);
  parallel_for(count, 8, [&](size_t i) {
    Random random(~seed, i);
    const Break& at = breaks[static_cast<size_t>(
        std::ranges::lower_bound(weight_so_far, random.uniform(0, total)) - weight_so_far.begin())];
    const Part& piece = sources.parts[at.piece];
    const MadeOf kind = sources.made_of[at.piece];
    const Origin origin = origin_of(at, piece, world, middle, random);
    const double radius = size * mix(smallest_chip, largest_chip, std::pow(random.uniform(), 2)) *
                          (kind == MadeOf::wood ? 1.4 : 1);
    const auto [center, room] = hiding_place(TriangleTree(triangles_of(piece.mesh)), origin.point,
                                             world.bodies[at.piece].mass.center, radius, random);
    // One that has no room to hide in is modelled small, and grows as it leaves.
    const double hidden =
        sources.is_clear[at.piece] ? std::min(room, radius / most_growth) : std::min(room, radius);
    const double at_rest = std::max(0.9 * hidden, 0.02 * radius);
    const double growth = hidden == radius ? 1 : std::min(radius / at_rest, most_growth);
    const Polytope shape = chip_shape(kind, center, at_rest, random);
    chips.bodies[i] = {mass_properties(std::span(&shape, 1)), {shape}};
    chips.parents[i] = at.piece;

    const double speed = launch_speed * std::sqrt(world.gravity * size) * random.uniform(0.4, 1.4) +
                         0.2 * at.jolt.length();
    const Vec3 way = origin.way + random_direction(random) * 0.4;
    launches[i] = {at.piece,
                   at.frame,
                   chips.bodies[i].mass.center,
                   way * speed,
                   random_direction(random) * std::min(speed / radius, 0.4 * world.motion.fps),
                   0.4 * at_rest * growth,
                   growth};
  });
  chips.motion = fly(launches, world);
  return chips;
}

}  // namespace vatbake::sim
