#include "sim/bones/settings.h"

#include "sim/settings/signal_codecs.h"

namespace vatbake::sim {
namespace {

using namespace codec;

Codec<Range> range(double most, Unit unit) {
  const Codec<Vec2> pair = vec2(-most, most, unit);
  return {
      fmt::format(R"("locked", "free", or [low, high] in {})", unit.name),
      [read = pair.read](const Value& value) -> std::optional<Range> {
        if (value.text == "locked" || value.text == "free")
          return value.text == "free" ? Range() : locked;
        const std::optional<Vec2> ends = read(value);
        return ends && ends->x <= ends->y ? std::optional(Range{ends->x, ends->y}) : std::nullopt;
      },
      [write = pair.write](const Range& value) {
        if (value == Range() || value == locked)
          return Value{.text = value == locked ? "locked" : "free"};
        return write({value.low, value.high});
      }};
}

/// One value, or a table of `root` and `tip`.
template <class T>
Codec<Along<T>> along(const Codec<T>& codec) {
  return {codec.allowed + ", or {root, tip}",
          [read = codec.read](const Value& value) -> std::optional<Along<T>> {
            const bool varies = value.type == Value::Type::table && value.items.size() == 2 &&
                                value.items[0].key == "root" && value.items[1].key == "tip";
            const std::optional<T> root = read(varies ? value.items[0] : value);
            const std::optional<T> tip = read(varies ? value.items[1] : value);
            return root && tip ? std::optional(Along<T>{*root, *tip}) : std::nullopt;
          },
          [write = codec.write](const Along<T>& value) {
            if (value.root == value.tip) return write(value.root);
            Value table{.type = Value::Type::table, .items = {write(value.root), write(value.tip)}};
            table.items[0].key = "root";
            table.items[1].key = "tip";
            return table;
          }};
}

Settings body_settings(Dynamics& node) {
  return {
      {"chain", node.chains, patterns(),
       "Chains, each as ROOT:TIP, or ROOT alone to run to the end. Force passes both ways along "
       "one."},
      {"bones", node.bones, patterns(),
       "Single bodies. Strung together, they pass force only downward."},
      {"box", node.box, or_auto(along(vec3(1e-5, far, metres))),
       "Width, length along the bone, and depth. It sets only inertia. By default from the bone "
       "and its skin."},
      {"offset", node.offset, or_auto(along(vec3(-far, far, metres))),
       "From the joint to the box's centre, in the bone's axes. By default half the bone."},
      {"tip", node.tip, or_auto(vec3(-far, far, metres)),
       "Where the last bone ends, in its axes. By default from its child or its skin."},
  };
}

Settings limit_settings(Dynamics& node) {
  Settings settings{
      {"cone", node.cone, along(number(0, 180, degrees)),
       "How far a bone may swing from the incoming pose. 180 is free."},
      {"twist", node.twist, along(range(179, degrees)),
       "How far it may turn about its own length."},
  };
  for (size_t axis = 0; axis < 3; ++axis) {
    settings.emplace_back(fmt::format("limit.{}", "xyz"[axis]), node.angles[axis],
                          along(range(179, degrees)),
                          "How far it may turn about this axis of its own.");
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    settings.emplace_back(fmt::format("slide.{}", "xyz"[axis]), node.slide[axis],
                          along(range(far, metres)),
                          "How far it may move along this axis of its own.");
  }
  return settings;
}

Settings spring_settings(const std::string& key, SpringSettings& spring, const std::string& pulls) {
  return {
      {key + ".frequency", spring.frequency, along(number(0, 100, {"Hz"})),
       pulls + " back to the incoming pose. 0 is no spring."},
      {key + ".damping_ratio", spring.ratio, along(number(0, 10)),
       "0 rings for ever, and 1 does not overshoot."},
  };
}

Settings force_settings(Dynamics& node) {
  return {
      {"damping", node.damping, along(number(0, 1000, {"a second"})),
       "The rate at which the air takes away speed."},
      {"gravity_scale", node.gravity_scale, along(number(-100, 100)),
       "With 0, the animated shape does not sag."},
      {"force", node.force, point_signal(),
       "A further acceleration, in m/s² and the model's axes."},
      {"wind", node.wind, along(number(0, 1000)), "The acceleration from 1 m/s of wind."},
      {"colliders", node.colliders, patterns(), "The colliders that it meets."},
      {"radius", node.radius, or_auto(along(number(0, far, metres))),
       "Of the body, against colliders. By default half its width."},
      {"friction", node.friction, number(0, 10), "The coefficient against colliders."},
      {"pin_tip", node.is_pinned, boolean(), "Hold the tip where the incoming pose has it."},
      {"pin_to", node.pin_to, or_none(point_signal()), "Or hold it to this bone or point."},
      {"space", node.space, choice<Space>({"component", "world", "bone"}),
       "What motion it feels: all but the root bone's, all, or only that against space_bone."},
      {"space_bone", node.space_bone, text(), "That bone."},
      {"pre_iterations", node.iterations.pre, whole<int>(1, 100),
       "The most times that a step revises which limits and contacts act."},
      {"post_iterations", node.iterations.post, whole<int>(1, 100),
       "The most times that it then corrects drift. A step that needs more is halved."},
  };
}

}  // namespace

Settings settings_of(Dynamics& node) {
  return joined({body_settings(node), limit_settings(node),
                 spring_settings("spring", node.angular_spring, "Turns it"),
                 spring_settings("linear_spring", node.linear_spring, "Slides it"),
                 force_settings(node)});
}

}  // namespace vatbake::sim
