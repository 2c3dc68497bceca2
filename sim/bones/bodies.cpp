#include "sim/bones/bodies.h"

#include "sim/core/error.h"
#include "sim/core/names.h"

namespace vatbake::sim {
namespace {

// A default box's width, against its length.
constexpr double thinnest = 0.1;
constexpr double widest = 2;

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

Vec3 usual_box(const Box3& skin, const Vec3& tip) {
  const double length = tip.length();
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
  const Vec3 size = node.box ? at(*node.box, place) : usual_box(rig.skin[bone], link.tip);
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
  link.radius =
      node.radius ? sim::at(*node.radius, place) : std::min(size.x, link.tip.length()) / 2;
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

/// One probe at a link's tip is enough against a plane or the inside of a shape. A sphere or a
/// capsule could slip between two tips, so it gets probes along the link.
void add_probes(BoneChain& chain) {
  double reach = 0;
  for (Link& link : chain.links) {
    const double length = link.tip.length();
    for (const Range& slide : link.slide) reach += std::max(-slide.low, slide.high);
    for (size_t i = 0; i < chain.shapes.size(); ++i) {
      const Shape& shape = chain.shapes[i].shape;
      const bool is_ball = shape.kind != ShapeKind::plane && !shape.keeps_in;
      const int count = is_ball ? static_cast<int>(std::clamp(
                                      std::ceil(length / (shape.radius + link.radius)), 1.0, 4.0))
                                : 1;
      for (int k = 1; k <= count; ++k)
        link.probes.push_back({link.tip * k / count, i, reach + length * k / count});
    }
    reach += length;
  }
}

std::vector<AttachedShape> chosen_shapes(const Dynamics& node, std::span<const Collider> colliders,
                                         const Scope& scope) {
  std::vector<std::string> names;
  for (const Collider& collider : colliders) names.push_back(collider.name);
  std::vector<std::string> patterns;
  for (const std::string& pattern : node.colliders) {
    const auto is_known = [&](const std::string& given) {
      return std::ranges::any_of(names,
                                 [&](const std::string& name) { return matches(given, name); });
    };
    if (pattern != "*" && !is_known(pattern))
      throw Error(Fault::usage, "there is no collider \"{}\".{}", pattern,
                  did_you_mean(pattern, names));
    patterns.push_back(scope.is_mirrored && is_known(other_side(pattern)) ? other_side(pattern)
                                                                          : pattern);
  }
  std::vector<AttachedShape> shapes;
  for (const Collider& collider : colliders) {
    if (matches_any(patterns, collider.name))
      std::ranges::copy(attached_shapes_of(collider, scope.rig), std::back_inserter(shapes));
  }
  return shapes;
}

}  // namespace

std::vector<AttachedShape> attached_shapes_of(const Collider& collider, const Rig& rig) {
  AttachedShape attached;
  if (!collider.bone.empty()) attached.bone = find_bone(rig, collider.bone);
  attached.shape =
      shape_of(collider, attached.bone ? std::optional(tip_of(rig, *attached.bone)) : std::nullopt);
  if (!collider.mirror) return {attached};
  AttachedShape twin = attached;
  const Vec3 signs =
      attached.bone ? twin_signs(rig, *attached.bone) : Vec3(1) - rig.left * rig.left * 2;
  if (attached.bone) twin.bone = twin_of(rig, *attached.bone);
  twin.shape.frame.move *= signs;
  twin.shape.along *= signs;
  return {attached, twin};
}

std::vector<BoneChain> chains_of(const Dynamics& node, std::span<const Collider> colliders,
                                 const Scope& scope) {
  const Rig& rig = scope.rig;
  std::vector<BoneChain> chains;
  for (const std::string& text : node.chains) {
    for (std::vector<size_t>& bones : find_chains(rig, text)) {
      // A last bone with nothing on it only marks the end.
      if (bones.size() > 1 && rig.children[bones.back()].empty() &&
          rig.skin[bones.back()].isEmpty())
        bones.pop_back();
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
  if (chains.empty())
    throw Error(Fault::usage, "it has nothing to move. Give it a chain or bones.");

  const std::vector<AttachedShape> shapes = chosen_shapes(node, colliders, scope);
  for (BoneChain& chain : chains) {
    for (size_t i = 0; i < chain.bones.size(); ++i) add_link(node, scope, i, chain);
    for (const AttachedShape& attached : shapes) {
      if (!attached.bone || !is_within(rig, *attached.bone, chain.bones[0]))
        chain.shapes.push_back(attached);
    }
    add_springs(node, rig, chain);
    add_probes(chain);
  }
  return chains;
}

}  // namespace vatbake::sim
