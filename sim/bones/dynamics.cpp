#include "sim/bones/dynamics.h"

#include "sim/bones/driver.h"
#include "sim/bones/snags.h"
#include "sim/core/error.h"

namespace vatbake::sim {
namespace {

constexpr double usual_teleport = 25;  // skeleton sizes a second
constexpr double snag_depth = 0.003;   // of the model's height

/// In the first pass, nobody knows yet where an unfinished collider will be.
void drop_unfinished_shapes(ChainGroup& group, const Scope& scope) {
  std::vector<bool> is_dropped;
  for (const AttachedShape& attached : group.shapes) {
    const bool must_wait = is_unfinished(attached, group, scope);
    if (must_wait) scope.lookahead->was_needed = true;
    is_dropped.push_back(must_wait && scope.lookahead->last_pass == nullptr);
  }
  std::erase_if(group.couplings.pairs,
                [&](const Pair& pair) { return !pair.is_rod && is_dropped[pair.other]; });
}

void write(const ChainGroup& chain, std::span<const Transform> deviations, const Scope& scope) {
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

/// Puts the joints as they were before any swinging, but on the body as it is now.
void unswing(const ChainGroup& group, const Take& take, const Take& incoming, size_t tick,
             Drive& drive) {
  const Drive before = pose_of(group, incoming, tick);
  for (size_t i = 0; i < group.links.size(); ++i) {
    const size_t bone = group.bones[i];
    drive.joints[i].turn =
        group.links[i].root == i
            ? within(take.world(take.rig->parents[bone], tick), incoming.local(bone, tick)).turn
            : before.joints[i].turn;
  }
}

void note_deepest(const ChainGroup& group, const ChainPose& pose, double time,
                  SolveReport& report) {
  for (const auto& [pair, depth] : ContactReader(group.couplings, pose).depths()) {
    if (depth <= report.penetration) continue;
    report.penetration = depth;
    report.deepest = incident_at(group.couplings.pairs[pair], group.couplings, group.links, time);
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
  const double tick = take.ticks > 1 ? take.step() : 1 / simulation_rate;
  NodeReport report;
  for (ChainGroup& group : groups_of(node, surroundings, scope)) {
    drop_unfinished_shapes(group, scope);
    const Drives drives = driver.drives(group);
    ChainMotion motion =
        play_chain({group.links, driver.is_pinned(), node.iterations, group.couplings}, drives,
                   tick, take.loops, solver);
    // Less swing would pull a pinned tip off its pin.
    if (!driver.is_pinned() && ease_snags(group.links, group.couplings, drives, tick, take.loops,
                                          snag_depth * scope.rig.height, motion.deviations))
      report.notes.info("swing_held_back",
                        fmt::format("{} swings less in part of {}, where it would be caught.",
                                    group.links[0].name, take.name));
    write(group, motion.deviations, scope);
    report.solve.include(motion.report);
    if (scope.lookahead == nullptr) continue;
    for (const size_t bone : group.bones) --scope.lookahead->pending[bone];
  }
  return report;
}

SolveReport penetration_of(const Dynamics& node, const Surroundings& surroundings,
                           const Scope& scope, const Take& incoming,
                           std::span<const double> times) {
  SolveReport report;
  if (node.colliders.empty() && !node.collides_chains) return report;
  for (const ChainGroup& group : groups_of(node, surroundings, scope)) {
    for (const double time : times) {
      const size_t tick = scope.take.tick_at(time);
      if (group.couplings.pairs.empty() || scope.alpha[tick] < 1) continue;
      Drive drive = pose_of(group, scope.take, tick);
      const DriveView view = drive;
      const std::vector<BodyState> bodies = animated_bodies(group.links, view);
      if (&incoming != &scope.take) unswing(group, scope.take, incoming, tick, drive);
      note_deepest(group, {group.links, bodies, {}, view}, time, report);
    }
  }
  return report;
}

std::vector<Guide> guides_of(const Dynamics& node, const Surroundings& /*surroundings*/,
                             const Scope& scope) {
  std::vector<Guide> guides;
  for (const BoneChain& chain : chains_of(node, scope)) {
    for (size_t i = 0; i < chain.links.size(); ++i)
      add_link_guides(chain.links[i], chain.boxes[i], scope.rig.names[chain.bones[i]], guides);
  }
  return guides;
}

}  // namespace vatbake::sim
