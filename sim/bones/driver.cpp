#include "sim/bones/driver.h"

#include <utility>

namespace vatbake::sim {
namespace {

constexpr double tautest = 0.999;  // of its length; a chain pulled straight has no finite tension

/// `world` in the axes of `frame`, in metres.
Transform seen_in(const Transform& frame, const Transform& world) {
  return {rotate(~frame.turn, world.move - frame.move), ~frame.turn * world.turn};
}

/// A point that is given in metres, in a bone's axes.
Vec3 point_of(const Transform& bone, const Vec3& point) {
  return bone.move + rotate(bone.turn, point);
}

/// The winds with their signals as they are in this take. Mirroring a node does not mirror them.
WindField wind_over(std::vector<Wind> winds, Scope scope) {
  scope.is_mirrored = false;
  const Take& take = scope.take;
  for (Wind& wind : winds) {
    const std::vector<double> speeds = scope.numbers(wind.speed);
    const std::vector<Vec3> centers =
        wind.center ? scope.places(*wind.center) : std::vector<Vec3>();
    wind.speed = {};
    if (wind.center) wind.center = Signal();
    for (size_t tick = 0; tick < take.ticks; ++tick) {
      wind.speed.keys.push_back({take.time_of(tick), Vec3(speeds[tick])});
      if (wind.center) wind.center->keys.push_back({take.time_of(tick), centers[tick]});
    }
  }
  return {winds, scope.seed, take.loops ? take.duration : 0};
}

/// The world transforms of one tick. Each is worked out once, and only if it is asked for.
class Worlds {
 public:
  explicit Worlds(const Take& take) : take_(take), known_(take.locals.size()) {}

  const Transform& at(const std::optional<size_t>& bone, size_t tick) {
    if (!bone) return origin_;
    auto& [known_tick, world] = known_[*bone];
    if (known_tick != tick)
      world = within(at(take_.rig->parents[*bone], tick), take_.local(*bone, tick));
    known_tick = tick;
    return world;
  }

 private:
  const Take& take_;
  Transform origin_;
  std::vector<std::pair<std::optional<size_t>, Transform>> known_;
};

void add_joints(const ChainGroup& group, const Transform& space, size_t tick, Worlds& worlds,
                Drive& drive) {
  for (size_t i = 0; i < group.bones.size(); ++i) {
    const Transform& before =
        group.links[i].root == i ? space : worlds.at(group.bones[i - 1], tick);
    drive.joints.push_back(seen_in(before, worlds.at(group.bones[i], tick)));
  }
}

/// Where the last pass left a carrier, as seen from the bone that the group hangs from.
Transform finished_carrier(size_t carrier, const ChainGroup& group, const Scope& scope,
                           size_t tick) {
  const std::optional<size_t>& base = scope.rig.parents[group.bones[0]];
  const Take& last = *scope.lookahead->last_pass;
  return within(scope.take.world(base, tick),
                relative(last.world(base, tick), last.world(carrier, tick)));
}

/// `tip` is where the tip is to be, in the simulation's space. The joints are in `drive` already.
void add_pin(const ChainGroup& group, size_t last, const Transform& tip, size_t tick,
             Drive& drive) {
  const std::span joints = std::span(drive.joints).subspan(tick * group.links.size());
  const size_t first = group.links[last].root;
  double length = group.links[last].tip.length();
  for (size_t i = first + 1; i <= last; ++i) length += joints[i].move.length();
  const Vec3 span = tip.move - joints[first].move;
  drive.pins.push_back(joints[first].move +
                       span.normalized() * std::min(span.length(), tautest * length));
}

}  // namespace

Driver::Driver(const Dynamics& node, const Surroundings& surroundings, const Scope& scope)
    : node_(node),
      scope_(scope),
      wind_(wind_over(surroundings.winds, scope)),
      forces_(scope.vectors(node.force)) {
  if (node.space == Space::component) carrier_ = scope.rig.root;
  if (node.space == Space::bone) carrier_ = scope.bone(node.space_bone);
  if (node.pin_to) pins_ = scope.places(*node.pin_to);
}

Drives Driver::drives(const ChainGroup& group) const {
  const Take& take = scope_.take;
  const size_t count = group.links.size();
  std::vector<bool> looks_ahead;
  for (const AttachedShape& attached : group.shapes)
    looks_ahead.push_back(is_unfinished(attached, group, scope_) &&
                          scope_.lookahead->last_pass != nullptr);
  Worlds worlds(take);
  Drive all;
  all.joints.reserve(take.ticks * count);
  all.accelerations.reserve(take.ticks * count);
  all.shapes.reserve(take.ticks * group.shapes.size());
  for (size_t tick = 0; tick < take.ticks; ++tick) {
    const Transform& space = worlds.at(carrier_, tick);
    const auto tip = [&](size_t i) {
      return point_of(worlds.at(group.bones[i], tick), group.links[i].tip);
    };
    add_joints(group, space, tick, worlds, all);
    for (size_t i = 0; i < count; ++i) {
      const double place = group.places[i];
      const Vec3 center = point_of(worlds.at(group.bones[i], tick), group.links[i].center);
      const Vec3 pull = Vec3(0, -earth_gravity * at(node_.gravity_scale, place), 0) +
                        scope_.reflected(forces_[tick]) +
                        wind_.velocity(center, take.time_of(tick)) * at(node_.wind, place);
      all.accelerations.push_back(rotate(~space.turn, pull));
      if (is_pinned() && (i + 1 == count || group.links[i + 1].root != group.links[i].root))
        add_pin(group, i, seen_in(space, {pins_.empty() ? tip(i) : pins_[tick]}), tick, all);
    }
    for (size_t i = 0; i < group.shapes.size(); ++i) {
      const std::optional<size_t>& bone = group.shapes[i].bone;
      const Transform carrier =
          looks_ahead[i] ? finished_carrier(*bone, group, scope_, tick) : worlds.at(bone, tick);
      all.shapes.push_back(carried(group.shapes[i].shape, seen_in(space, carrier)));
    }
    for (const Tie& tie : group.couplings.ties)
      all.spans.push_back((tip(tie.link) - tip(tie.other)).length());
  }
  return {std::move(all), take.ticks};
}

Drive pose_of(const ChainGroup& group, const Take& take, size_t tick) {
  Worlds worlds(take);
  Drive drive;
  add_joints(group, {}, tick, worlds, drive);
  for (const AttachedShape& attached : group.shapes)
    drive.shapes.push_back(carried(attached.shape, worlds.at(attached.bone, tick)));
  return drive;
}

bool is_unfinished(const AttachedShape& attached, const ChainGroup& group, const Scope& scope) {
  if (scope.lookahead == nullptr) return false;
  for (std::optional<size_t> bone = attached.bone; bone; bone = scope.rig.parents[*bone]) {
    if (scope.lookahead->pending[*bone] > 0)
      return *bone == group.bones[0] || !is_within(scope.rig, group.bones[0], *bone);
  }
  return false;
}

}  // namespace vatbake::sim
