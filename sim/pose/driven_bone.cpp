#include "sim/pose/driven_bone.h"

#include "sim/settings/signal_codecs.h"

namespace vatbake::sim {

namespace {

/// One channel of one bone, with any mirroring folded into its axis.
struct BoneValue {
  Property property;
  int index;
  Vec3 axis{0};
  Transform rest;
  Vec3 metres;  // the length of one unit of its parent's space

  BoneValue(BoneChannel channel, size_t bone, const Scope& scope)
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

Codec<BoneChannel> channel() {
  using namespace codec;
  return choice<BoneChannel>({"move.x", "move.y", "move.z", "rotate.x", "rotate.y", "rotate.z",
                              "scale.x", "scale.y", "scale.z"});
}

}  // namespace

void apply(const DrivenBone& node, const Scope& scope) {
  const size_t source = scope.bone(node.source);
  const BoneValue input(node.source_channel, source, scope);
  for (const size_t bone : scope.bones(node.bones)) {
    const BoneValue output(node.channel.value_or(node.source_channel), bone, scope);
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

Settings settings_of(DrivenBone& node) {
  using namespace codec;
  return {
      {"source", node.source, text(), "The bone whose motion drives the other bones."},
      {"source_channel", node.source_channel, channel(),
       "The channel of the source bone that is read, in that bone's own axes and from its rest "
       "pose. A move is in metres, a rotation in degrees, and a scale is a factor."},
      {"bones", node.bones, patterns(), "The bones that the source bone drives."},
      {"channel", node.channel, or_auto(channel()),
       "The channel of the driven bones that is changed. By default the same as source_channel."},
      {"curve", node.curve, curve(),
       "Maps the source's value to the driven value. It is straight between its points and level "
       "beyond them. With no curve, the value is passed on as it is."},
      {"factor", node.factor, number(-1e6, 1e6),
       "Multiplies the driven value, after the curve. More exaggerates the motion, and a negative "
       "factor reverses it."},
      {"replace", node.replaces, boolean(),
       "Sets the driven channel to the value. By default the value is applied on top of the "
       "incoming pose."},
  };
}

}  // namespace vatbake::sim
