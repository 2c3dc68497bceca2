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

Codec<Linking> linking() {
  return {R"(true, false, "ring" or "open")",
          [](const Value& value) -> std::optional<Linking> {
            if (value.type == Value::Type::boolean)
              return value.number != 0 ? Linking::nearest : Linking::none;
            if (value.text != "ring" && value.text != "open") return std::nullopt;
            return value.text == "ring" ? Linking::ring : Linking::open;
          },
          [](Linking value) {
            if (value <= Linking::nearest) return boolean().write(value == Linking::nearest);
            return Value{.text = value == Linking::ring ? "ring" : "open"};
          }};
}

Settings group_settings(Dynamics& node) {
  return {
      {"link", node.linking, linking(),
       "Joins each chain to its neighbours, as for a skirt or a cape. The surface between them "
       "collides too. With true, the sheet is a ring if its two edges are close together."},
      {"link_frequency", node.link_frequency, number(0, 100, {"Hz"}),
       "The frequency of the springs that hold linked chains at their animated distance from each "
       "other. More stretches less, and 0 lets the chains part freely."},
      {"self_collide", node.collides_chains, boolean(),
       "Makes this node's chains collide with each other, and push each other aside."},
  };
}

Settings body_settings(Dynamics& node) {
  return {
      {"feel", node.feel, choice<Feel>({"none", "hair", "tail", "ear", "chain", "armour"}),
       "A kind of thing to move like. It sets the node's limits, springs, damping, gravity and "
       "wind, and any key that you write overrides it."},
      {"chain", node.chains, patterns(),
       "The chains of bones to simulate, each as ROOT:TIP. ROOT alone runs on until the bones end "
       "or branch. Force passes both ways along a chain, so a heavy tip pulls on the root."},
      {"bones", node.bones, patterns(),
       "Bones to simulate one by one, each as a single body. If one hangs from another, it follows "
       "its parent but does not pull on it."},
      {"box", node.box, or_auto(along(vec3(1e-5, far, metres))),
       "The width, the length along the bone, and the depth of the box that gives each bone its "
       "mass and inertia. A bone with a larger box outweighs the others in its chain. By default "
       "it is sized from the bone and its skin."},
      {"offset", node.offset, or_auto(along(vec3(-far, far, metres))),
       "The position of each box's centre, from the joint and in the bone's axes. Further out acts "
       "like a longer pendulum. By default half way along the bone."},
      {"tip", node.tip, or_auto(vec3(-far, far, metres)),
       "Where the last bone ends, in its own axes. By default this is found from its child or its "
       "skin."},
  };
}

Settings limit_settings(Dynamics& node) {
  Settings settings{
      {"cone", node.cone, along(number(0, 180, degrees)),
       "How far each bone may swing away from the incoming pose. 0 locks its rotation, and 180 "
       "leaves it free."},
      {"twist", node.twist, along(range(179, degrees)),
       "How far each bone may turn about its own length, from the incoming pose."},
  };
  for (size_t axis = 0; axis < 3; ++axis) {
    settings.emplace_back(
        fmt::format("limit.{}", "xyz"[axis]), node.angles[axis], along(range(179, degrees)),
        fmt::format("How far each bone may turn about its own {} axis, from the incoming pose.",
                    "XYZ"[axis]));
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    settings.emplace_back(
        fmt::format("slide.{}", "xyz"[axis]), node.slide[axis], along(range(far, metres)),
        fmt::format("How far each bone may move along its own {} axis, from the incoming pose.",
                    "XYZ"[axis]));
  }
  return settings;
}

/// `verb` says what the spring does to a bone.
Settings spring_settings(const std::string& key, SpringSettings& spring, const std::string& verb) {
  const std::string subject = "the spring that " + verb + " each bone back to the incoming pose. ";
  return {
      {key + ".frequency", spring.frequency, along(number(0, 100, {"Hz"})),
       "The frequency of " + subject + "More is stiffer, and 0 is no spring."},
      {key + ".damping_ratio", spring.ratio, along(number(0, 10)),
       "The damping of " + subject +
           "0 wobbles for ever, 1 returns with no overshoot, and more returns slowly."},
  };
}

Settings force_settings(Dynamics& node) {
  return {
      {"damping", node.damping, along(number(0, 1000, {"a second"})),
       "How quickly the air slows each bone. More calms the swinging, and looks like moving in "
       "water."},
      {"gravity_scale", node.gravity_scale, along(number(-100, 100)),
       "Gravity, as a multiple of Earth's. More makes the bones sag, and with 0 they keep their "
       "animated shape at rest."},
      {"force", node.force, point_signal(),
       "An extra acceleration on every bone, in m/s² and in the model's axes."},
      {"wind", node.wind, along(number(0, 1000)),
       "How strongly the job's winds push each bone, in m/s² for each m/s of wind. More looks "
       "lighter, and 0 ignores the wind."},
      {"colliders", node.colliders, patterns(),
       "The names of the job's colliders that these bones meet. The name of another dynamics node "
       "stands for that node's bones. An empty list turns collision off."},
      {"radius", node.radius, or_auto(along(number(0, far, metres))),
       "How far each bone stays from a collider's surface. By default half its box's width, and at "
       "most half its length. Against a fitted collider, the default is the shape of its own "
       "skin."},
      {"friction", node.friction, number(0, 10),
       "The coefficient of friction between these bones and the colliders. 0 slides freely, and "
       "more makes them drag."},
      {"pin_tip", node.is_pinned, boolean(),
       "Holds the chain's tip where the incoming pose has it, as for a strap that is fixed at both "
       "ends."},
      {"pin_to", node.pin_to, or_none(point_signal()),
       "Holds the chain's tip at this point, bone or parameter, in place of where the incoming "
       "pose has it."},
      {"space", node.space, choice<Space>({"component", "world", "bone"}),
       "Which of the character's motion makes the bones swing. With component, all but the root "
       "bone's travel. With world, all of it. With bone, only the motion relative to space_bone."},
      {"space_bone", node.space_bone, text(),
       "With space = \"bone\", the bone whose own motion does not make these bones swing."},
      {"pre_iterations", node.iterations.pre, whole<int>(1, 100),
       "The most times in a step that the solver revises which limits and contacts are active. "
       "More helps a chain that meets many of them at once, and can take longer."},
      {"post_iterations", node.iterations.post, whole<int>(1, 100),
       "The most times in a step that the solver corrects the remaining error, after each revision "
       "of the active limits and contacts. A step that needs more is halved."},
  };
}

}  // namespace

Settings settings_of(Dynamics& node) {
  return joined({body_settings(node), limit_settings(node),
                 spring_settings("spring", node.angular_spring, "turns"),
                 spring_settings("linear_spring", node.linear_spring, "slides"),
                 force_settings(node), group_settings(node)});
}

}  // namespace vatbake::sim
