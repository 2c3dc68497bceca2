#include "sim/bones/bodies.h"

#include "sim/core/error.h"

namespace vatbake::sim {
namespace {

// A default box's width, against its length.
constexpr double thinnest = 0.1;
constexpr double widest = 2;

// A bone's length, against that of the longest in its chain.
constexpr double shortest = 0.05;      // a shorter one is no body of its own
constexpr double shortest_box = 0.35;  // a shorter one weighs as if it were this long

Vec3 at(const Along<Vec3>& along, double place) {
  return mix(along.root, along.tip, place);
}

Range at(const Along<Range>& along, double place, double sign) {
  const bool is_even = along.root == along.tip || along.root == Range() || along.tip == Range();
  Range range = place < 0.5 ? along.root : along.tip;
  if (!is_even)
    range = {mix(along.root.low, along.tip.low, place),
             mix(along.root.high, along.tip.high, place)};
  return sign > 0 ? range : Range{-range.high, -range.low};
}

/// The turn that lays a box's length along the bone, and its width as near the bone's X as can be.
Quat box_turn(const Vec3& tip) {
  return turn_onto({0, tip.y < 0 ? -1.0 : 1.0, 0}, tip);
}

Vec3 usual_box(const Box3& skin, const Vec3& tip, double least_length) {
  const double length = std::max(tip.length(), least_length);
  if (skin.isEmpty()) return Vec3(0.25, 1, 0.25) * length;
  const Vec3 across = skin.size() * (Vec3(1) - tip * tip / tip.length2());
  const double width =
      std::clamp((across.x + across.y + across.z) / 2, thinnest * length, widest * length);
  return {width, length, width};
}

Mat3 box_inertia(const Transform& box, double mass) {
  const Vec3 squares = box.scale * box.scale * (mass / 12);
  const Mat3 turn = box.turn.toMatrix33();
  return turn.transposed() *
         Mat3(squares.y + squares.z, 0, 0, 0, squares.x + squares.z, 0, 0, 0,
              squares.x + squares.y) *
         turn;
}

void add_link(const Dynamics& node, const Scope& scope, size_t index, BoneChain& chain) {
  const Rig& rig = scope.rig;
  const size_t bone = chain.bones[index];
  const double place = chain.places[index];
  const Vec3 signs = scope.move_signs(bone);
  const Vec3 turn_signs = scope.turn_signs(bone);
  Link link;
  link.tip = index + 1 < chain.bones.size() ? seen_from(rig, bone, chain.bones[index + 1])
                                            : node.tip.value_or(Vec3(0)) * signs;
  if (link.tip.length() < 1e-4 * rig.size) link.tip = tip_of(rig, bone);
  link.axis = link.tip.normalized();
  link.center = node.offset ? at(*node.offset, place) * signs : link.tip / 2;
  double longest = 0;
  for (size_t i = 1; i < chain.bones.size(); ++i)
    longest = std::max(longest, seen_from(rig, chain.bones[i - 1], chain.bones[i]).length());
  const Vec3 size =
      node.box ? at(*node.box, place) : usual_box(rig.skin[bone], link.tip, shortest_box * longest);
  link.mass = size.x * size.y * size.z / std::pow(rig.size, 3);  // only ratios matter
  link.inertia = box_inertia(
      chain.boxes.emplace_back(Transform{link.center, box_turn(link.tip), size}), link.mass);
  for (size_t axis = 0; axis < 3; ++axis) {
    link.slide[axis] = at(node.slide[axis], place, signs[static_cast<int>(axis)]);
    link.angles[axis] = at(node.angles[axis], place, turn_signs[static_cast<int>(axis)]);
  }
  link.twist = at(node.twist, place, scope.is_mirrored ? -1 : 1);
  const double cone = sim::at(node.cone, place);
  if (cone > 0 && cone < pi) link.cone.high = cone;
  if (cone == 0) link.angles = {locked, locked, locked};
  link.drag = sim::at(node.damping, place);
  link.name = rig.names[bone];
  link.friction = node.friction;
  chain.links.push_back(std::move(link));
}

/// Springs in series are softer, so each is made stiffer by their number (Dunkerley's rule). A
/// chain then swings at about the stated frequency, however many bones it has.
void add_springs(const Dynamics& node, const Rig& rig, BoneChain& chain) {
  const auto count = static_cast<double>(chain.links.size());
  for (size_t i = 0; i < chain.links.size(); ++i) {
    const Transform& joint = rig.rest_world[chain.bones[i]];
    double mass = 0;
    double inertia = 0;  // of all from here on, about the joint, across the bone
    for (size_t j = i; j < chain.links.size(); ++j) {
      const Link& link = chain.links[j];
      const Transform& own = rig.rest_world[chain.bones[j]];
      const Vec3& size = chain.boxes[j].scale;
      mass += link.mass;
      inertia += link.mass * ((own.move + rotate(own.turn, link.center) - joint.move).length2() +
                              (size.y * size.y + (size.x * size.x + size.z * size.z) / 2) / 12);
    }
    const auto spring = [&](const SpringSettings& settings, double load) {
      const double rate = 2 * pi * sim::at(settings.frequency, chain.places[i]);
      return Spring{count * load * rate * rate,
                    count * load * rate * 2 * sim::at(settings.ratio, chain.places[i])};
    };
    chain.links[i].linear_spring = spring(node.linear_spring, mass);
    chain.links[i].angular_spring = spring(node.angular_spring, inertia);
  }
}

/// Control rigs have bones of next to no length. As a body, one would be far too light to carry the
/// rest of its chain, so two joints that nearly coincide become one. The bone with more skin turns.
std::vector<size_t> without_stubs(const std::vector<size_t>& bones, const Rig& rig) {
  std::vector<double> lengths;
  for (size_t i = 0; i < bones.size(); ++i)
    lengths.push_back(
        (i + 1 < bones.size() ? seen_from(rig, bones[i], bones[i + 1]) : tip_of(rig, bones[i]))
            .length());
  const double least = shortest * std::ranges::max(lengths);
  const auto skin_size = [&](size_t bone) { return rig.skin[bone].size().length(); };
  std::vector<size_t> kept{bones[0]};
  for (size_t i = 1; i < bones.size(); ++i) {
    if (seen_from(rig, kept.back(), bones[i]).length() >= least) {
      kept.push_back(bones[i]);
    } else if (skin_size(bones[i]) >= skin_size(kept.back())) {
      kept.back() = bones[i];
    }
  }
  if (kept.size() > 1 && kept.back() == bones.back() && lengths.back() < least) kept.pop_back();
  return kept;
}

/// With no links yet.
std::vector<BoneChain> bare_chains_of(const Dynamics& node, const Scope& scope) {
  const Rig& rig = scope.rig;
  std::vector<BoneChain> chains;
  for (const std::string& text : node.chains) {
    for (std::vector<size_t>& bones : find_chains(rig, text)) {
      // A last bone with nothing on it only marks the end.
      if (bones.size() > 1 && rig.children[bones.back()].empty() &&
          rig.skin[bones.back()].isEmpty())
        bones.pop_back();
      bones = without_stubs(bones, rig);
      BoneChain& chain = chains.emplace_back();
      for (const size_t bone : bones) {
        chain.places.push_back(static_cast<double>(chain.bones.size()) /
                               std::max(static_cast<double>(bones.size() - 1), 1.0));
        chain.bones.push_back(scope.side(bone));
      }
    }
  }
  const std::vector<size_t> singles = scope.bones(node.bones);
  for (const size_t bone : singles) {
    const auto above =
        std::ranges::count_if(singles, [&](size_t other) { return is_within(rig, bone, other); }) -
        1;
    const auto below =
        std::ranges::count_if(
            singles, [&, top = bone](size_t other) { return is_within(rig, other, top); }) -
        1;
    chains.push_back({.bones = {bone},
                      .places = {static_cast<double>(above) /
                                 std::max(static_cast<double>(above + below), 1.0)}});
  }
  return chains;
}

}  // namespace

std::vector<size_t> simulated_bones(const Dynamics& node, const Scope& scope) {
  std::vector<size_t> bones;
  for (const BoneChain& chain : bare_chains_of(node, scope))
    bones.insert(bones.end(), chain.bones.begin(), chain.bones.end());
  return bones;
}

std::vector<BoneChain> chains_of(const Dynamics& node, const Scope& scope) {
  std::vector<BoneChain> chains = bare_chains_of(node, scope);
  if (chains.empty())
    throw Error(Fault::usage, "it has nothing to move. Give it a chain or bones.");
  for (BoneChain& chain : chains) {
    for (size_t i = 0; i < chain.bones.size(); ++i) add_link(node, scope, i, chain);
    add_springs(node, scope.rig, chain);
  }
  return chains;
}

}  // namespace vatbake::sim
