// A rod touches a shape at its ends, and at the point between them that is nearest to the shape.
// That point slides along the rod, so no collider is thin enough to slip through a chain. Against a
// plane or the inside of a shape the ends are enough, as the space that is left is convex.
#include "sim/bones/contacts.h"

namespace vatbake::sim {
namespace {

// A chain whose root is in a collider must leave it at this sine of an angle, and no more steeply.
constexpr double steepest_exit = 0.7;

// As shares of a rod.
constexpr double end_zone = 0.002;     // a nearest point in here is left to the end itself
constexpr double root_zone = 0.25;     // a root link has too little leverage in here
constexpr double longest_slide = 0.2;  // of the nearest point in a step, or its gradient is wrong

/// The share of the way from `start` at which a segment is nearest to a capsule's axis.
double nearest_share(const Vec3& start, const Vec3& along, const Shape& shape) {
  const Vec3 offset = shape.frame.move - start;
  const double own = along.length2();
  const double other = shape.along.length2();
  const double both = along.dot(shape.along);
  if (own == 0) return 0;
  double on_shape = 0;
  if (other > 0) {
    const double skew = own * other - both * both;
    const double share =
        skew > 1e-12 * own * other
            ? std::clamp((offset.dot(along) * other - offset.dot(shape.along) * both) / skew, 0.0,
                         1.0)
            : 1;
    on_shape = std::clamp((share * both - offset.dot(shape.along)) / other, 0.0, 1.0);
  }
  return std::clamp((offset.dot(along) + on_shape * both) / own, 0.0, 1.0);
}

}  // namespace

Incident incident_at(const Pair& pair, const Couplings& couplings, std::span<const Link> links,
                     double time) {
  const auto name_of = [&](size_t rod) { return links[couplings.rods[rod].end.link].name; };
  return {name_of(pair.rod), pair.is_rod ? name_of(pair.other) : couplings.shape_names[pair.other],
          time};
}

/// A pair, with its rod and its shape where they are now.
struct ContactReader::Placed {
  const Pair& pair;
  const Rod& rod;
  const ChainPose& chain;
  Vec3 start;
  Vec3 along;
  Shape shape;

  [[nodiscard]] bool is_rung() const { return rod.start.link != rod.end.link; }
  [[nodiscard]] bool is_on_root() const {
    return !is_rung() && chain.links[rod.end.link].root == rod.end.link;
  }

  /// The gap that a part of the rod would have at the chain's root.
  [[nodiscard]] double root_gap(double share) const {
    const auto root_of = [&](const Anchor& anchor) {
      return chain.drive.joints[chain.links[anchor.link].root].move;
    };
    return clearance(shape, mix(root_of(rod.start), root_of(rod.end), share)).distance - rod.radius;
  }

  /// The middle of a root link may be as deep in a typed shape as the joint that it hangs from.
  [[nodiscard]] bool follows_root(Spot spot) const {
    return spot == Spot::middle && !pair.rest_gap && is_on_root();
  }

  /// The gap that a spot has in the incoming pose.
  [[nodiscard]] double animated_gap(Spot spot) const {
    Transform joint;
    for (size_t i = chain.links[rod.end.link].root; i <= rod.end.link; ++i)
      joint = within(joint, chain.drive.joints[i]);
    const Vec3 from = joint(rod.start.arm + chain.links[rod.end.link].center);
    const Vec3 way = rotate(joint.turn, rod.end.arm - rod.start.arm);
    const std::array shares{0.0, nearest_share(from, way, shape), 1.0};
    const auto at = static_cast<size_t>(spot);
    return clearance(shape, from + way * shares[at]).distance - rod.radius + pair.allowed[at];
  }

  /// The gap to keep at `reach` metres along the chain. A fitted shape that sinks on to the chain's
  /// root takes with it a piece that is as long as it is thick. Skin bends where capsules overlap,
  /// so a shape that has come nearer may also be as deep in a stump as the animation has it.
  [[nodiscard]] double least_gap(Spot spot, double share, double reach) const {
    if (follows_root(spot)) return 0;
    const double at_root = root_gap(share);
    if (!pair.rest_gap) return std::min(at_root + steepest_exit * reach, 0.0);
    const double free = std::max(reach - 2 * rod.radius, 0.0);
    const double least =
        std::min(at_root - std::min(*pair.rest_gap, 0.0) + steepest_exit * free, 0.0);
    return pair.is_stump ? std::min(least, std::max(animated_gap(spot), at_root - *pair.rest_gap))
                         : least;
  }

  [[nodiscard]] RodTouch touch(Spot spot, double share) const {
    const Vec3 point = start + along * share;
    const auto [distance, normal] = clearance(shape, point);
    double gap = distance - rod.radius + pair.allowed[static_cast<size_t>(spot)];
    if (follows_root(spot)) gap -= std::min(root_gap(share), 0.0);
    return {gap, share, point, normal};
  }

  [[nodiscard]] double middle() const {
    return std::max(nearest_share(start, along, shape),
                    is_on_root() && !rod.has_start ? root_zone : 0);
  }
};

inline ContactReader::Placed ContactReader::placed(size_t pair) const {
  const auto place_of = [&](const Anchor& anchor) {
    return chain_.bodies[anchor.link].place_of(anchor.arm);
  };
  const Pair& own = couplings_.pairs[pair];
  const Rod& rod = couplings_.rods[own.rod];
  const Vec3 start = place_of(rod.start);
  const Vec3 along = place_of(rod.end) - start;
  if (!own.is_rod) return {own, rod, chain_, start, along, chain_.drive.shapes[own.other]};
  const Rod& other = couplings_.rods[own.other];
  const Vec3 from = place_of(other.start);
  return {own,   rod,   chain_,
          start, along, {ShapeKind::capsule, {from}, place_of(other.end) - from, other.radius}};
}

double ContactReader::find(size_t pair, double margin, std::vector<RodContact>& contacts) const {
  const Placed now = placed(pair);
  double least = std::numeric_limits<double>::infinity();
  const auto add = [&](Spot spot, const RodTouch& touch) {
    least = std::min(least, touch.gap);
    if (touch.gap > margin) return;
    const double reach = now.rod.start.reach * (1 - touch.share) + now.rod.end.reach * touch.share;
    contacts.push_back({pair, spot, touch, touch, now.least_gap(spot, touch.share, reach), reach});
  };
  if (now.rod.has_start) add(Spot::start, now.touch(Spot::start, 0));
  if (now.shape.kind != ShapeKind::plane && !now.shape.keeps_in) {
    const RodTouch middle = now.touch(Spot::middle, now.middle());
    least = std::min(least, middle.gap);
    if (middle.share > end_zone && middle.share < 1 - end_zone) add(Spot::middle, middle);
  }
  if (!now.is_rung()) add(Spot::end, now.touch(Spot::end, 1));
  return least;
}

RodTouch ContactReader::touch(const RodContact& contact) const {
  const Placed now = placed(contact.pair);
  double share = contact.start.share;
  if (contact.spot == Spot::middle)
    share = std::clamp(now.middle(), share - longest_slide, share + longest_slide);
  return now.touch(contact.spot, share);
}

Gradient ContactReader::gradient(const RodContact& contact, const Vec3& way) const {
  const Pair& pair = couplings_.pairs[contact.pair];
  const Rod& rod = couplings_.rods[pair.rod];
  const double share = contact.start.share;
  if (!pair.is_rod)
    return gradient_of(chain_.bodies, rod.start, way * (1 - share), rod.end, way * share);
  const Rod& other = couplings_.rods[pair.other];
  const Shape shape = placed(contact.pair).shape;
  const double on_other =
      nearest_share(shape.frame.move, shape.along, {.frame = {contact.start.point}});
  return gradient_of(chain_.bodies, {rod.end.link, mix(rod.start.arm, rod.end.arm, share)}, way,
                     {other.end.link, mix(other.start.arm, other.end.arm, on_other)}, -way);
}

double ContactReader::root_gap(size_t pair) const {
  return placed(pair).root_gap(0.5);
}

std::vector<std::pair<size_t, double>> ContactReader::depths() const {
  std::vector<RodContact> contacts;
  for (size_t pair = 0; pair < couplings_.pairs.size(); ++pair) find(pair, 0, contacts);
  std::vector<std::pair<size_t, double>> depths;
  for (const RodContact& contact : contacts) {
    const double least = couplings_.pairs[contact.pair].rest_gap ? contact.least : 0;
    depths.emplace_back(contact.pair, least - contact.start.gap);
  }
  return depths;
}

std::array<double, 3> ContactReader::overlaps(size_t pair) const {
  const Placed now = placed(pair);
  const auto depth = [&](double share) {
    return std::max(now.rod.radius - clearance(now.shape, now.start + now.along * share).distance,
                    0.0);
  };
  return {depth(0), depth(now.middle()), depth(1)};
}

}  // namespace vatbake::sim
