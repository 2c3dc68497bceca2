#include "bake/bones/codecs.h"
#include "bake/bones/node_settings.h"

namespace vatbake::bake {
namespace {

using namespace codec;

Codec<sim::BoneChannel> channel() {
  return choice<sim::BoneChannel>({"move.x", "move.y", "move.z", "rotate.x", "rotate.y", "rotate.z",
                                   "scale.x", "scale.y", "scale.z"});
}

}  // namespace

Settings settings_of(sim::DrivenBone& node) {
  return {
      {"source", "", node.source, text(), "The bone that is read."},
      {"source_channel", "", node.source_channel, channel(),
       "In its own axes and from rest: metres, degrees or a factor."},
      {"bones", "", node.bones, patterns(), "The bones that are driven."},
      {"channel", "", node.channel, or_auto(channel()), "Theirs. By default the same."},
      {"curve", "", node.curve, curve(),
       "From the one to the other, and level past its ends. Two points make a range map."},
      {"factor", "", node.factor, number(-1e6, 1e6), "Multiplies the result."},
      {"replace", "", node.replaces, boolean(), "Set the channel, and do not add to it."},
  };
}

Settings settings_of(sim::LookAt& node) {
  return {
      {"bones", "", node.bones, patterns(), "The bones that turn."},
      {"target", "", node.target, point_signal(), "A point or a bone."},
      {"axis", "", node.axis, or_auto(direction()),
       "The bone's own that points there. By default along it."},
      {"limit", "", node.limit, number(0, 180, degrees), "The most that it turns."},
  };
}

Settings settings_of(sim::ModifyBone& node) {
  return {
      {"bones", "", node.bones, patterns(), "The bones to change."},
      {"move", "", node.move, point_signal(), "In metres."},
      {"rotate", "", node.rotate, point_signal(), "In degrees about X, then Y, then Z."},
      {"scale", "", node.scale, point_signal(), "Factors."},
      {"axes", "", node.in_model_axes, choice<bool>({"bone", "model"}),
       "Whose axes the move and the turn are in."},
      {"replace", "", node.from_rest, boolean(),
       "Start from rest, and not from the incoming pose."},
  };
}

}  // namespace vatbake::bake
