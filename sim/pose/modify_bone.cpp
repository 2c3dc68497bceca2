#include "sim/pose/modify_bone.h"

#include "sim/settings/signal_codecs.h"

namespace vatbake::sim {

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

Settings settings_of(ModifyBone& node) {
  using namespace codec;
  return {
      {"bones", node.bones, patterns(), "The bones to move, rotate or scale."},
      {"move", node.move, point_signal(), "How far to move each bone along X, Y and Z, in metres."},
      {"rotate", node.rotate, point_signal(),
       "How far to rotate each bone, in degrees about X, then Y, then Z."},
      {"scale", node.scale, point_signal(),
       "Multiplies each bone's scale along its own X, Y and Z. Above 1 enlarges it."},
      {"axes", node.in_model_axes, choice<bool>({"bone", "model"}),
       "Whether `move` and `rotate` use each bone's own axes or the model's."},
      {"replace", node.from_rest, boolean(),
       "Applies the change to the bone's rest pose, and so drops its animation. By default the "
       "change is applied to the incoming pose."},
  };
}

}  // namespace vatbake::sim
