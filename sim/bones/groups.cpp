#include "sim/bones/groups.h"

#include "sim/bones/sheet.h"
#include "sim/core/error.h"
#include "sim/core/names.h"

namespace vatbake::sim {
namespace {

constexpr size_t reach_test_ticks = 8;  // between two looks at whether a shape is in reach
constexpr double reach_margin = 1.25;   // allows for what happens between them
constexpr double submerged = 0.1;       // of the model's height
constexpr double stump_length = 3;      // radii from the root, within which a stump's joint is
constexpr double stray_reach = 2.5;     // times as far from the root as its bone's tip
constexpr double lies_along = 0.25;     // of a link's length, between its tip and the skin
constexpr double cone_on_skin = 40 * degree;
constexpr double exempt = 1e30;  // m of overlap

std::vector<AttachedShape> chosen_shapes(const Dynamics& node, const Surroundings& surroundings,
                                         const Scope& scope) {
  std::vector<std::string> names;
  for (const Collider& collider : surroundings.colliders) names.push_back(collider.name);
  for (const AttachedShape& fitted : surroundings.fitted) names.push_back(fitted.name);
  const auto is_known = [&](const std::string& given) {
    return std::ranges::any_of(names,
                               [&](const std::string& name) { return matches(given, name); });
  };
  std::vector<std::string> patterns;
  for (const std::string& pattern : node.colliders) {
    if (pattern != "*" && !is_known(pattern))
      throw Error(Fault::usage, "there is no collider \"{}\".{}", pattern,
                  did_you_mean(pattern, names));
    patterns.push_back(scope.is_mirrored && is_known(other_side(pattern)) ? other_side(pattern)
                                                                          : pattern);
  }
  std::vector<AttachedShape> shapes;
  for (const Collider& collider : surroundings.colliders) {
    if (matches_any(patterns, collider.name))
      std::ranges::copy(attached_shapes_of(collider, scope.rig), std::back_inserter(shapes));
  }
  for (const AttachedShape& fitted : surroundings.fitted) {
    if (fitted.origin == ShapeOrigin::chain ? std::ranges::count(patterns, fitted.name) > 0
                                            : matches_any(patterns, fitted.name))
      shapes.push_back(fitted);
  }
  return shapes;
}

std::string label_of(const AttachedShape& attached, const Rig& rig) {
  const std::string name = attached.name.empty() ? "a collider" : '"' + attached.name + '"';
  const bool names_bone = attached.name.empty() || attached.origin != ShapeOrigin::typed;
  return attached.bone && names_bone ? name + " on " + rig.names[*attached.bone] : name;
}

class GroupBuilder {
 public:
  GroupBuilder(const Dynamics& node, const Surroundings& surroundings, const Scope& scope)
      : node_(node), skin_(surroundings.skin), fitted_shapes_(surroundings.fitted), scope_(scope) {}

  void add_chain(const BoneChain& chain) {
    const size_t root = group_.links.size();
    double reach = 0;
    for (size_t i = 0; i < chain.links.size(); ++i) {
      Link link = chain.links[i];
      link.root = root;
      group_.links.push_back(link);
      group_.bones.push_back(chain.bones[i]);
      group_.places.push_back(chain.places[i]);
      for (const Range& slide : link.slide) reach += std::max(-slide.low, slide.high);
      const double length = link.tip.length();
      const double radius = node_.radius ? at(*node_.radius, chain.places[i])
                                         : std::min(chain.boxes[i].scale.x, length) / 2;
      axial_.push_back(add_rod({{root + i, -link.center, reach},
                                {root + i, link.tip - link.center, reach + length},
                                radius}));
      add_skin_rods(root + i, reach);
      reach += length;
    }
  }

  ChainGroup finish(std::span<const AttachedShape> shapes) && {
    if (node_.linking != Linking::none) add_sheet(shapes);
    for (const AttachedShape& attached : shapes) add_pairs(attached);
    if (node_.collides_chains) add_chain_pairs();
    allow_rest_overlaps();
    return std::move(group_);
  }

 private:
  size_t add_rod(const Rod& rod) {
    group_.couplings.rods.push_back(rod);
    return group_.couplings.rods.size() - 1;
  }

  /// A bone with no skin of its own collides as its axis does.
  void add_skin_rods(size_t link, double reach) {
    const size_t before = fitted_.size();
    const auto anchor = [&](const Vec3& point) {
      return Anchor{link, point - group_.links[link].center, reach + point.length()};
    };
    for (const auto& [bone, from, to, radius] : skin_) {
      if (bone != group_.bones[link] || (node_.radius && !node_.keeps_skin_radius)) continue;
      const bool is_outward = from.length2() < to.length2();
      fitted_.push_back(
          add_rod({anchor(is_outward ? from : to), anchor(is_outward ? to : from), radius, true}));
    }
    if (fitted_.size() == before) fitted_.push_back(axial_.back());
  }

  void add_sheet(std::span<const AttachedShape> shapes) {
    double thinnest = std::numeric_limits<double>::infinity();
    for (const AttachedShape& attached : shapes) {
      if (attached.shape.kind != ShapeKind::plane && !attached.shape.keeps_in)
        thinnest = std::min(thinnest, attached.shape.radius);
    }
    std::vector<Rod> rods;
    for (const size_t rod : axial_) rods.push_back(group_.couplings.rods[rod]);
    const Sheet sheet = sheet_of(group_.links, rods, rest_bodies(), node_, thinnest);
    group_.couplings.ties = sheet.ties;
    for (const Rod& rung : sheet.rungs) {
      axial_.push_back(add_rod(rung));
      fitted_.push_back(axial_.back());
    }
  }

  [[nodiscard]] size_t root_bone(const Anchor& anchor) const {
    return group_.bones[group_.links[anchor.link].root];
  }

  /// The least gap between a fitted shape and a chain's root, at any time in the take.
  [[nodiscard]] double nearest_to(const AttachedShape& attached, size_t root) const {
    const Take& take = scope_.take;
    double least = std::numeric_limits<double>::infinity();
    for (size_t tick = 0; tick < take.ticks + reach_test_ticks - 1; tick += reach_test_ticks) {
      const size_t now = std::min(tick, take.ticks - 1);
      least = std::min(least, clearance(carried(attached.shape, take.world(attached.bone, now)),
                                        take.world(root, now).move)
                                  .distance);
    }
    return least;
  }

  /// A limb that comes right over a chain's root, such as an arm that goes into a large head,
  /// leaves its stump nowhere to go. Pushing the stump would only drive it into the body.
  [[nodiscard]] bool is_run_over(const Rod& rod, const AttachedShape& attached,
                                 double nearest) const {
    const Pose& rest = scope_.rig.rest_world;
    const double room = group_.couplings.rods[axial_[rod.end.link]].end.reach;
    const double at_rest = clearance(carried(attached.shape, rest[attached.bone.value()]),
                                     rest[root_bone(rod.end)].move)
                               .distance;
    return is_stump(rod, attached.origin) && nearest < std::min(room, at_rest - room);
  }

  /// Skin that is far from its bone has been weighted to it by mistake. It is kept out of the bone
  /// that the chain hangs from, but is no lever for anything else to push the chain by.
  [[nodiscard]] bool is_stray(const Rod& rod) const {
    return rod.start.reach - rod.radius >
           stray_reach * group_.couplings.rods[axial_[rod.end.link]].end.reach;
  }

  /// For the skin and the ground. `nearest` is the least gap to the chain's root in the take.
  [[nodiscard]] bool may_meet(const Rod& rod, const AttachedShape& attached, double nearest) const {
    if (nearest > reach_margin * (rod.end.reach + rod.radius)) return false;
    if (is_stray(rod) && attached.bone != scope_.rig.parents[root_bone(rod.end)]) return false;
    // A clip that goes well below the ground, such as a swim, does not take place on it.
    if (attached.origin == ShapeOrigin::ground) return nearest > -submerged * scope_.rig.height;
    return !is_run_over(rod, attached, nearest);
  }

  void add_pairs(const AttachedShape& attached) {
    std::vector<Pair>& pairs = group_.couplings.pairs;
    const size_t before = pairs.size();
    const bool is_typed = attached.origin == ShapeOrigin::typed;
    const bool may_be_skipped = !is_typed && attached.origin != ShapeOrigin::chain;
    std::pair<std::optional<size_t>, double> nearest;  // to that root
    for (const size_t index : is_typed ? axial_ : fitted_) {
      const Rod& rod = group_.couplings.rods[index];
      const size_t root = root_bone(rod.end);
      if (attached.bone && (is_within(scope_.rig, *attached.bone, root) ||
                            is_within(scope_.rig, *attached.bone, root_bone(rod.start))))
        continue;
      if (may_be_skipped && rod.start.link == rod.end.link) {
        if (nearest.first != root) nearest = {root, nearest_to(attached, root)};
        if (!may_meet(rod, attached, nearest.second)) continue;
      }
      pairs.push_back({index, group_.shapes.size()});
    }
    if (pairs.size() == before) return;
    group_.shapes.push_back(attached);
    group_.couplings.shape_names.push_back(label_of(attached, scope_.rig));
  }

  void add_chain_pairs() {
    const std::vector<Rod>& rods = group_.couplings.rods;
    for (size_t a = 0; a < group_.links.size(); ++a) {
      for (size_t b = 0; b < group_.links[a].root; ++b) {
        const Rod& own = rods[axial_[a]];
        const Rod& other = rods[axial_[b]];
        const Pose& rest = scope_.rig.rest_world;
        const double apart =
            (rest[root_bone(own.end)].move - rest[root_bone(other.end)].move).length();
        // Roots on different bones may come together at any time.
        const bool is_fixed =
            scope_.rig.parents[root_bone(own.end)] == scope_.rig.parents[root_bone(other.end)];
        if (!is_fixed ||
            apart < reach_margin * (own.end.reach + other.end.reach + own.radius + other.radius))
          group_.couplings.pairs.push_back({axial_[a], axial_[b], true});
      }
    }
  }

  [[nodiscard]] std::vector<BodyState> rest_bodies() const {
    std::vector<BodyState> bodies;
    for (size_t i = 0; i < group_.links.size(); ++i) {
      const Transform& joint = scope_.rig.rest_world[group_.bones[i]];
      bodies.push_back({joint.move + rotate(joint.turn, group_.links[i].center), joint.turn});
    }
    return bodies;
  }

  /// A tail grows out of the body, and strands out of one knot. What overlaps as it was modelled
  /// may go on overlapping by as much. Nobody typed those shapes, so nobody meant them to push.
  void allow_rest_overlaps() {
    Drive drive;
    for (const size_t bone : group_.bones)  // only the roots' are read
      drive.joints.push_back(scope_.rig.rest_world[bone]);
    for (const AttachedShape& attached : group_.shapes)
      drive.shapes.push_back(carried(
          attached.shape, attached.bone ? scope_.rig.rest_world[*attached.bone] : Transform()));
    const std::vector<BodyState> bodies = rest_bodies();
    const DriveView view = drive;
    const ChainPose rest{group_.links, bodies, {}, view};
    Couplings& couplings = group_.couplings;
    for (size_t i = 0; i < couplings.pairs.size(); ++i) {
      Pair& pair = couplings.pairs[i];
      const ShapeOrigin origin =
          pair.is_rod ? ShapeOrigin::chain : group_.shapes[pair.other].origin;
      if (origin == ShapeOrigin::typed) continue;
      pair.is_stump = is_stump(couplings.rods[pair.rod], origin);
      pair.rest_gap = scope_.rig.height;
      if (origin == ShapeOrigin::ground) continue;
      pair.allowed = ContactReader(couplings, rest).overlaps(i);
      pair.rest_gap = ContactReader(couplings, rest).root_gap(i);
      // A stump turns inside the body, and has no leverage to get out of it.
      const size_t link = couplings.rods[pair.rod].end.link;
      if (!pair.is_stump || group_.links[link].root != link) continue;
      if (pair.allowed[0] > 0) pair.allowed[0] = pair.allowed[1] = exempt;
      // A VRM has no limits, but what lies along the skin is allowed for only near its rest pose.
      const Vec3 tip = bodies[link].place_of(couplings.rods[axial_[link]].end.arm);
      if (node_.keeps_skin_radius && clearance(drive.shapes[pair.other], tip).distance <
                                         lies_along * group_.links[link].tip.length())
        group_.links[link].cone.high = cone_on_skin;
    }
  }

  /// Whether a rod is at the foot of a chain that hangs from the body, and not from another chain.
  /// Against the ground there must be more links, which lift it as far as they need.
  [[nodiscard]] bool is_stump(const Rod& rod, ShapeOrigin origin) const {
    const size_t link = rod.end.link;
    const size_t root = group_.links[link].root;
    if (origin == ShapeOrigin::chain || rod.start.link != link) return false;
    if (origin == ShapeOrigin::ground)
      return link == root && link + 1 < group_.links.size() && group_.links[link + 1].root == root;
    if (group_.couplings.rods[axial_[link]].start.reach > stump_length * rod.radius) return false;
    const std::optional<size_t>& parent = scope_.rig.parents[group_.bones[root]];
    return std::ranges::none_of(skin_,
                                [&](const SkinCapsule& each) { return each.bone == parent; }) ||
           std::ranges::any_of(fitted_shapes_, [&](const AttachedShape& attached) {
             return attached.origin == ShapeOrigin::skin && attached.bone == parent;
           });
  }

  const Dynamics& node_;
  std::span<const SkinCapsule> skin_;
  std::span<const AttachedShape> fitted_shapes_;
  const Scope& scope_;
  ChainGroup group_;
  std::vector<size_t> axial_;   // the rods that meet typed colliders: one a link, and then rungs
  std::vector<size_t> fitted_;  // the rods that meet fitted ones
};

}  // namespace

std::vector<AttachedShape> attached_shapes_of(const Collider& collider, const Rig& rig) {
  AttachedShape attached{.name = collider.name};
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

std::vector<ChainGroup> groups_of(const Dynamics& node, const Surroundings& surroundings,
                                  const Scope& scope) {
  const std::vector<BoneChain> chains = chains_of(node, scope);
  const std::vector<AttachedShape> shapes = chosen_shapes(node, surroundings, scope);
  const bool joins = node.linking != Linking::none || node.collides_chains;
  GroupBuilder joined(node, surroundings, scope);
  size_t joined_count = 0;
  std::vector<ChainGroup> groups;
  for (const BoneChain& chain : chains) {
    // One that hangs from another cannot start until that one is done.
    const bool is_top = std::ranges::none_of(chains, [&](const BoneChain& other) {
      return &other != &chain && is_within(scope.rig, chain.bones[0], other.bones[0]);
    });
    if (joins && is_top) {
      joined.add_chain(chain);
      ++joined_count;
      continue;
    }
    GroupBuilder alone(node, surroundings, scope);
    alone.add_chain(chain);
    groups.push_back(std::move(alone).finish(shapes));
  }
  if (node.linking != Linking::none && joined_count < 2)
    throw Error(Fault::usage, "link needs two or more chains side by side. List them in chain.");
  if (joined_count > 0) groups.insert(groups.begin(), std::move(joined).finish(shapes));
  return groups;
}

}  // namespace vatbake::sim
