#include "sim/bones/dynamics.h"

#include <utility>

#include "sim/core/error.h"
#include "sim/fields/wind.h"

namespace vatbake::sim {
namespace {

constexpr double tautest = 0.999;  // of its length; a chain pulled straight has no finite tension
constexpr double usual_teleport = 25;  // skeleton sizes a second

/// The same place and turn, with no scale.
Transform rigid(const Transform& transform) {
  return {transform.move, transform.turn};
}

/// `world` in the axes of `frame`, in metres.
Transform seen_in(const Transform& frame, const Transform& world) {
  return {rotate(~frame.turn, world.move - frame.move), ~frame.turn * world.turn};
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

class Driver {
 public:
  Driver(const Dynamics& node, const Surroundings& surroundings, const Scope& scope)
      : node_(node),
        scope_(scope),
        wind_(wind_over(surroundings.winds, scope)),
        forces_(scope.vectors(node.force)) {
    if (node.space == Space::component) carrier_ = scope.rig.root;
    if (node.space == Space::bone) carrier_ = scope.bone(node.space_bone);
    if (node.pin_to) pins_ = scope.places(*node.pin_to);
  }

  [[nodiscard]] Drive drive(const BoneChain& chain, size_t tick) const {
    const Take& take = scope_.take;
    const Transform space = rigid(take.world(carrier_, tick));
    Drive drive;
    drive.joints.reserve(chain.bones.size());
    drive.accelerations.reserve(chain.bones.size());
    drive.shapes.reserve(chain.shapes.size());
    Transform before = space;
    Transform world = take.world(scope_.rig.parents[chain.bones[0]], tick);
    double length = 0;
    for (size_t i = 0; i < chain.bones.size(); ++i) {
      world = within(world, take.local(chain.bones[i], tick));
      drive.joints.push_back(seen_in(std::exchange(before, world), world));
      const double place = chain.places[i];
      const Vec3 pull = Vec3(0, -earth_gravity * at(node_.gravity_scale, place), 0) +
                        scope_.reflected(forces_[tick]) +
                        wind_.velocity(rigid(world)(chain.links[i].center), take.time_of(tick)) *
                            at(node_.wind, place);
      drive.accelerations.push_back(rotate(~space.turn, pull));
      length += i > 0 ? drive.joints[i].move.length() : 0;
    }
    for (const auto& [bone, shape] : chain.shapes) {
      const Transform carrier = seen_in(space, take.world(bone, tick));
      drive.shapes.push_back({shape.kind, within(carrier, shape.frame),
                              rotate(carrier.turn, shape.along), shape.radius, shape.keeps_in});
    }
    if (node_.is_pinned || node_.pin_to) {
      const Vec3& tip = chain.links.back().tip;
      const Vec3& root = drive.joints[0].move;
      const Vec3 span =
          seen_in(space, {pins_.empty() ? rigid(world)(tip) : pins_[tick]}).move - root;
      drive.pin =
          root + span.normalized() * std::min(span.length(), tautest * (length + tip.length()));
    }
    return drive;
  }

 private:
  const Dynamics& node_;
  const Scope& scope_;
  WindField wind_;
  std::vector<Vec3> forces_;
  std::vector<Vec3> pins_;
  std::optional<size_t> carrier_;  // of the simulation's space
};

void write(const BoneChain& chain, std::span<const Transform> deviations, const Scope& scope) {
  for (size_t i = 0; i < chain.bones.size(); ++i) {
    const size_t bone = chain.bones[i];
    const std::optional<size_t>& parent = scope.rig.parents[bone];
    const Vec3 parent_scale = parent ? scope.rig.rest_world[*parent].scale : Vec3(1);
    Vec3 may_slide;
    for (int axis = 0; axis < 3; ++axis)
      may_slide[axis] = chain.links[i].slide[static_cast<size_t>(axis)] == locked ? 0 : 1;
    for (size_t tick = 0; tick < scope.take.ticks; ++tick) {
      const Transform& deviation = deviations[tick * chain.bones.size() + i];
      Transform local = scope.take.local(bone, tick);
      if (may_slide != Vec3(0))
        local.move +=
            rotate(mirrored(local.turn, parent_scale), deviation.move * may_slide) / parent_scale;
      local.turn *= mirrored(deviation.turn, parent_scale);
      scope.take.set_local(bone, tick, local, scope.alpha[tick]);
    }
  }
}

void add_link_guides(const Link& link, const Transform& box, const std::string& bone,
                     std::vector<Guide>& guides) {
  guides.push_back({"box", bone, box.move, link.tip, box.scale});
  bool has_ranges = false;
  for (int axis = 0; axis < 3; ++axis) {
    const Range& range = link.angles[static_cast<size_t>(axis)];
    Vec3 about(0);
    about[axis] = 1;
    has_ranges = has_ranges || range != Range();
    if (range != Range() && range != locked)
      guides.push_back({"arc", bone, about, link.tip, {range.low, range.high, 0}});
  }
  if (!has_ranges && link.cone != Range())
    guides.push_back({"cone", bone, Vec3(0), link.tip, {link.cone.high, 0, 0}});
}

}  // namespace

NodeReport apply(const Dynamics& node, const Surroundings& surroundings, const Scope& scope) {
  if ((node.space == Space::bone) == node.space_bone.empty())
    throw Error(Fault::usage, R"(space = "bone" and space_bone go together.)");
  const Take& take = scope.take;
  const Driver driver(node, surroundings, scope);
  SolverSettings solver = surroundings.solver;
  if (solver.teleport_speed == 0)
    solver.teleport_speed = usual_teleport * std::max(scope.rig.size, 1.0);
  SolveReport report;
  for (const BoneChain& chain : chains_of(node, surroundings.colliders, scope)) {
    std::vector<Drive> drives;
    drives.reserve(take.ticks);
    for (size_t tick = 0; tick < take.ticks; ++tick) drives.push_back(driver.drive(chain, tick));
    const ChainMotion motion =
        play_chain({chain.links, drives[0].pin.has_value(), node.iterations}, drives,
                   take.ticks > 1 ? take.step() : 1 / simulation_rate, take.loops, solver);
    write(chain, motion.deviations, scope);
    report.include(motion.report);
  }
  return {report};
}

std::vector<Guide> guides_of(const Dynamics& node, const Surroundings& surroundings,
                             const Scope& scope) {
  std::vector<Guide> guides;
  for (const BoneChain& chain : chains_of(node, surroundings.colliders, scope)) {
    for (size_t i = 0; i < chain.links.size(); ++i)
      add_link_guides(chain.links[i], chain.boxes[i], scope.rig.names[chain.bones[i]], guides);
  }
  return guides;
}

}  // namespace vatbake::sim
