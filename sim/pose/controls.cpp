#include "sim/pose/controls.h"

namespace vatbake::sim {
namespace {

/// One channel of one bone, with any mirroring folded into its axis.
struct Dial {
  Property property;
  int index;
  Vec3 axis{0};
  Transform rest;
  Vec3 metres;  // in one of its parent's units

  Dial(BoneChannel channel, size_t bone, const Scope& scope)
      : property(static_cast<Property>(static_cast<int>(channel) / 3)),
        index(static_cast<int>(channel) % 3),
        rest(scope.rig.rest[bone]),
        metres(scope.rig.parents[bone] ? scope.rig.rest_world[*scope.rig.parents[bone]].scale
                                       : Vec3(1)) {
    axis[index] =
        (property == Property::turn ? scope.turn_signs(bone) : scope.move_signs(bone))[index];
  }

  [[nodiscard]] double read(const Transform& local) const {
    if (property == Property::turn) return twist_about(~rest.turn * local.turn, axis) / degree;
    if (property == Property::scale) return local.scale[index] / rest.scale[index];
    return ((local.move - rest.move) * metres).dot(rotate(rest.turn, axis));
  }

  void write(Transform& local, double value, bool replaces) const {
    if (property == Property::scale) {
      local.scale[index] = value * (replaces ? rest : local).scale[index];
      return;
    }
    const double change = replaces ? value - read(local) : value;
    if (property == Property::turn) local.turn *= axis_angle(axis, change * degree);
    if (property == Property::move) local.move += rotate(rest.turn, axis) * change / metres;
  }
};

}  // namespace

void apply(const DrivenBone& node, const Scope& scope) {
  const size_t source = scope.bone(node.source);
  const Dial input(node.source_channel, source, scope);
  for (const size_t bone : scope.bones(node.bones)) {
    const Dial output(node.channel.value_or(node.source_channel), bone, scope);
    for (size_t tick = 0; tick < scope.take.ticks; ++tick) {
      const double value = input.read(scope.take.local(source, tick));
      Transform local = scope.take.local(bone, tick);
      output.write(local,
                   node.factor * (node.curve.empty() ? value : value_at(node.curve, value).x),
                   node.replaces);
      scope.take.set_local(bone, tick, local, scope.alpha[tick]);
    }
  }
}

void apply(const LookAt& node, const Scope& scope) {
  const std::vector<Vec3> targets = scope.places(node.target);
  for (const size_t bone : scope.bones(node.bones)) {
    const Vec3 axis = node.axis ? *node.axis * scope.move_signs(bone) : tip_of(scope.rig, bone);
    for (size_t tick = 0; tick < scope.take.ticks; ++tick) {
      Transform world = scope.take.world(bone, tick);
      const Vec3 turn =
          turn_vector(turn_onto(rotate(world.turn, axis), targets[tick] - world.move));
      world.turn =
          from_turn_vector(turn.normalized() * std::min(turn.length(), node.limit)) * world.turn;
      scope.take.set_world(bone, tick, world, scope.alpha[tick]);
    }
  }
}

void apply(const ModifyBone& node, const Scope& scope) {
  const std::vector<Vec3> moves = scope.vectors(node.move);
  const std::vector<Vec3> angles = scope.vectors(node.rotate);
  const std::vector<Vec3> scales = scope.vectors(node.scale);
  for (const size_t bone : scope.bones(node.bones)) {
    const Vec3 move_signs = scope.move_signs(bone);
    const Vec3 turn_signs = scope.turn_signs(bone);
    for (size_t tick = 0; tick < scope.take.ticks; ++tick) {
      const Transform parent = scope.take.world(scope.rig.parents[bone], tick);
      Transform world =
          within(parent, node.from_rest ? scope.rig.rest[bone] : scope.take.local(bone, tick));
      Quat turn = from_euler(angles[tick] * degree);
      if (node.in_model_axes) {
        if (scope.is_mirrored) turn.v = -scope.reflected(turn.v);
        world.move += scope.reflected(moves[tick]);
        world.turn = turn * world.turn;
      } else {
        world.move += rotate(world.turn, moves[tick] * move_signs);
        world.turn *= Quat(turn.r, turn.v * turn_signs);
      }
      world.scale *= scales[tick];
      scope.take.set_local(bone, tick, relative(parent, world), scope.alpha[tick]);
    }
  }
}

}  // namespace vatbake::sim
