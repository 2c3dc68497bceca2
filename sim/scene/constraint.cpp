#include "sim/scene/constraint.h"

#include "sim/core/assert.h"

namespace vatbake {
namespace {

Transform world_in(const Pose& pose, const Model& model, std::optional<size_t> node) {
  Transform world;
  for (; node; node = model.nodes[*node].parent) world = within(pose[*node], world);
  return world;
}

Quat constrained_turn(const Constraint& constraint, const Model& model, const Pose& rest,
                      const Pose& pose) {
  const Quat& own = rest[constraint.node].turn;
  const Quat& source = rest[constraint.source].turn;
  const Quat change = ~source * pose[constraint.source].turn;
  if (constraint.kind == Constraint::Kind::copy) return own * change;
  if (constraint.kind == Constraint::Kind::roll) {
    const Quat seen = ~own * source * change * ~source * own;
    return own * ~turn_onto(constraint.axis, rotate(seen, constraint.axis)) * seen;
  }
  const Quat parent = world_in(pose, model, model.nodes[constraint.node].parent).turn;
  const Vec3 toward =
      world_in(pose, model, constraint.source).move - world_in(pose, model, constraint.node).move;
  return turn_onto(rotate(own, constraint.axis), rotate(~parent, toward)) * own;
}

bool waits_for(const Constraint& constraint, const Constraint& other, const Model& model) {
  if (constraint.kind != Constraint::Kind::aim) return constraint.source == other.node;
  for (const size_t first : {constraint.node, constraint.source}) {
    for (auto node = model.nodes[first].parent; node; node = model.nodes[*node].parent) {
      if (*node == other.node && &other != &constraint) return true;
    }
  }
  return false;
}

}  // namespace

bool sort_constraints(std::vector<Constraint>& constraints, const Model& model) {
  for (auto next = constraints.begin(); next != constraints.end(); ++next) {
    const auto ready = std::find_if(next, constraints.end(), [&](const Constraint& each) {
      return std::none_of(next, constraints.end(),
                          [&](const Constraint& other) { return waits_for(each, other, model); });
    });
    if (ready == constraints.end()) return false;
    std::iter_swap(next, ready);
  }
  return true;
}

void bake_constraints(std::span<const Constraint> constraints, const Model& model, double fps,
                      Clip& clip) {
  VATBAKE_ASSERT(fps > 0);
  if (constraints.empty()) return;
  const Pose rest = rest_pose(model);
  std::vector<Track> tracks;
  for (const Constraint& constraint : constraints)
    tracks.push_back({constraint.node, Property::turn});
  for (const double time : frame_times(duration_of(clip), fps)) {
    Pose pose = rest;
    sample(clip, time, pose);
    for (size_t i = 0; i < constraints.size(); ++i) {
      const size_t node = constraints[i].node;
      pose[node].turn = slerp(rest[node].turn, constrained_turn(constraints[i], model, rest, pose),
                              constraints[i].weight);
      add_key(tracks[i], time, pose[node]);
    }
  }
  for (Track& track : tracks) {
    std::erase_if(clip.tracks, [&](const Track& old) {
      return old.node == track.node && old.property == Property::turn;
    });
    clip.tracks.push_back(std::move(track));
  }
}

}  // namespace vatbake
