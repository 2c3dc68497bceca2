#include "bake/bones/codecs.h"
#include "bake/bones/node_settings.h"

namespace vatbake::bake {
namespace {

using namespace codec;

Settings source_settings(sim::Source& source) {
  return {
      {"clip", "", source.clip, text(), "The clip to play. With none, the rest pose."},
      {"rate", "", source.rate, number(-100, 100), "Its speed. Negative plays it backward."},
      {"range", "", source.range, or_auto(vec2(0, an_hour, seconds)), "The stretch of it to play."},
      {"loop", "", source.loops, boolean(),
       "Repeat it, travelling on if it travels. Otherwise it holds its end."},
      {"hold", "", source.hold, or_none(number(0, an_hour, seconds)),
       "Use only its pose at this time."},
  };
}

/// A table, or just a clip's name.
Codec<sim::Source> source() {
  Codec<sim::Source> codec = table_of(source_settings);
  codec.allowed = "a clip's name, or " + codec.allowed;
  codec.read = [read = codec.read](const Value& value) {
    return value.type == Value::Type::text ? sim::Source{value.text} : read(value);
  };
  return codec;
}

Settings sample_settings(sim::Sample& sample) {
  const Codec<Vec2> place = converted<Vec2>(
      "a number or [x, y]", list_of(number(-huge, huge)),
      [](const std::vector<double>& v) {
        return v.empty() || v.size() > 2 ? std::nullopt
                                         : std::optional(Vec2(v[0], v.size() > 1 ? v[1] : 0));
      },
      [](const Vec2& v) {
        return std::vector{v.x, v.y};
      });
  return joined(
      {source_settings(sample.source),
       {{"at", "", sample.at, place, "Its place in a blend space."},
        {"weight", "", sample.weight, number_signal(), "Or its weight, against the others'."}}});
}

Settings layering_settings(sim::Layering& layering) {
  return {
      {"additive", "", layering.is_additive, boolean(),
       "Add its difference from the reference, and do not override."},
      {"reference", "", layering.reference, source(),
       "Whose first pose that is. By default the rest pose."},
      {"space", "", layering.in_mesh_space, choice<bool>({"local", "mesh"}),
       "Whether turns are taken in each parent's axes or the model's."},
      {"mask", "", layering.mask, patterns(), "Only these bones, and all below them."},
      {"except", "", layering.except, patterns(), "But not these, or any below them."},
      {"falloff", "", layering.falloff, number(0, 100),
       "The number of bones over which the mask fades in."},
      {"start", "", layering.start, number(0, an_hour, seconds), "When it sets out."},
      {"fade_in", "", layering.fade_in, number(0, an_hour, seconds), "The cross-fade from then."},
      {"end", "", layering.end, or_none(number(0, an_hour, seconds)), "When it is gone."},
      {"fade_out", "", layering.fade_out, number(0, an_hour, seconds),
       "The cross-fade until then."},
  };
}

Settings part_settings(sim::PartOverride& part) {
  return {
      {"bones", "", part.bones, patterns(), "Those that this is for."},
      {"radius", "", part.radius, or_auto(number(1e-4, far, metres)), "Of the capsule."},
      {"mass", "", part.mass, or_auto(number(1e-4, huge, {"kg"})), "By default that of water."},
      {"swing", "", part.swing, or_auto(number(0, 160, degrees)), "Each way from its usual pose."},
      {"twist", "", part.twist, or_auto(number(0, 75, degrees)), "Likewise."},
  };
}

}  // namespace

Settings parameter_settings(Parameter& parameter) {
  return {
      {"name", "", parameter.name, text(), "By which nodes and later parameters use it."},
      {"value", "", parameter.value, or_none(any_signal()),
       "What it starts from. For a measure, the path: by default the root's."},
      Setting("csv", "", parameter.csv, or_none(path()), "Or a table recorded from play.")
          .unrecorded(),
      {"columns", "", parameter.columns, list_of(text()),
       "One for a number, or three for a point. By default the parameter's name."},
      {"time_column", "", parameter.time_column, text(),
       "In seconds. The first row is the clip's start."},
      {"measure", "", parameter.measure,
       choice<sim::Measure>({"none", "speed", "forward_acceleration", "sideways_acceleration"}),
       "Of the path, over the ground. Sideways is to the left."},
      {"curve", "", parameter.curve, curve(), "A response curve."},
      {"falling_curve", "", parameter.falling_curve, curve(),
       "Another, for while the input falls."},
      {"smoothing", "", parameter.smoothing, number(0, 60, seconds), "It follows this far behind."},
      {"noise", "", parameter.noise, number(0, huge), "The size of seeded noise to add."},
      {"noise_frequency", "", parameter.noise_frequency, number(0.01, 30, {"Hz"}),
       "About how fast that wanders."},
  };
}

Settings settings_of(sim::Layer& node) {
  return joined({source_settings(node.source), layering_settings(node.layering)});
}

Settings settings_of(sim::Blend& node) {
  const Settings own{
      {"samples", "", node.samples, list_of(table_of(sample_settings)),
       "Each has a layer's clip keys, and a place or a weight."},
      {"x", "", node.x, or_none(number_signal()), "Makes it a blend space, played at this point."},
      {"y", "", node.y, number_signal(), "For a space of two dimensions."},
      {"sync", "", node.syncs, boolean(), "Keep cycles of different lengths in phase."},
  };
  return joined({own, layering_settings(node.layering)});
}

Settings settings_of(sim::Aim& node) {
  return {
      {"poses", "", node.poses, list_of(table_of(sample_settings)),
       "Each at its yaw and pitch in degrees: to the left, and up. They add to the incoming pose."},
      {"bone", "", node.bone, text(), "From which the target is seen."},
      {"target", "", node.target, point_signal(), "A point or a bone."},
      {"limit", "", node.limit, vec2(0, 180, degrees), "Of yaw and pitch, each way."},
      {"smoothing", "", node.smoothing, number(0, 60, seconds), "It follows this far behind."},
      {"mask", "", node.mask, patterns(), "The poses move only these bones, and all below them."},
      {"turn_bones", "", node.turn_bones, patterns(),
       "These share whatever angle the poses do not reach."},
      {"steer", "", node.steers, boolean(),
       "The root turns past the yaw limit, closes in and backs off."},
      {"turn_speed", "", node.turn_speed, number(0, 3600, {"degrees a second", degree}),
       "The root's fastest turn."},
      {"speed", "", node.speed, number(0, 1e4, {"m/s"}), "And its fastest move."},
      {"distance", "", node.distance, vec2(0, far, metres),
       "It backs off from a target that is past the pitch limit and nearer than the first, and "
       "closes in to the second."},
  };
}

Settings settings_of(sim::TwoBoneIk& node) {
  return {
      {"bone", "", node.bone, text(), "The hand or foot. The two bones above it bend."},
      {"target", "", node.target, point_signal(), "A point or a bone."},
      {"pole", "", node.pole, or_none(point_signal()), "Toward which the knee or elbow points."},
      {"softness", "", node.softness, number(0, 0.5),
       "The share of its length over which it eases into full reach."},
  };
}

Settings settings_of(sim::FootPlacement& node) {
  return {
      {"feet", "", node.feet, patterns(), "The ankle bones."},
      {"tilt", "", node.tilt, number(0, 1), "How far soles take the ground's slope."},
      {"smoothing", "", node.smoothing, number(0, 10, seconds), "Softens steps in a ground mesh."},
  };
}

Settings settings_of(sim::Ragdoll& node) {
  return {
      {"start", "", node.start, number(0, an_hour, seconds), "When physics takes over."},
      {"blend_in", "", node.blend_in, number(0, 10, seconds), "The cross-fade from then."},
      {"push", "", node.push, vec3(-1e4, 1e4, {"m/s"}),
       "A shove, felt most at the head and not at the feet."},
      {"strength", "", node.strength, number_signal(0, 1), "Of the motors in the joints."},
      {"follow", "", node.follow, or_none(source()),
       "What they pull toward. By default the incoming pose."},
      {"friction", "", node.friction, number(0, 10), "The coefficient against the ground."},
      {"except", "", node.except, patterns(), "Bones that get no body, with all below them."},
      {"bodies", "", node.parts, list_of(table_of(part_settings)),
       "Overrides, in metres, kilograms and degrees."},
      {"get_up", "", node.get_ups, list_of(source()),
       "Once at rest, it blends into the one whose first pose is closest."},
      {"longest_fall", "", node.longest_fall, number(0.1, an_hour, seconds),
       "It gets up after this long, at rest or not."},
      {"blend_out", "", node.blend_out, number(0, 10, seconds), "The cross-fade into the get-up."},
  };
}

}  // namespace vatbake::bake
