#include "sim/pose/look_at.h"

#include "sim/settings/signal_codecs.h"

namespace vatbake::sim {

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

Settings settings_of(LookAt& node) {
  using namespace codec;
  return {
      {"bones", node.bones, patterns(), "The bones that turn toward the target."},
      {"target", node.target, point_signal(),
       "What to look at: a point in metres in the model's space, or the name of a bone or a "
       "parameter."},
      {"axis", node.axis, or_auto(direction()),
       "The direction, in the bone's own axes, that is to point at the target. By default along "
       "the bone."},
      {"limit", node.limit, number(0, 180, degrees),
       "The most that a bone turns away from the incoming pose. Less keeps a head from twisting "
       "too far."},
  };
}

}  // namespace vatbake::sim
