#include "bake/bones/codecs.h"
#include "bake/bones/node_settings.h"

namespace vatbake::bake {
namespace {

using namespace codec;

Settings body_settings(sim::Dynamics& node) {
  return {
      {"chain", "", node.chains, patterns(),
       "Chains, each as ROOT:TIP, or ROOT alone to run to the end. Force passes both ways along "
       "one."},
      {"bones", "", node.bones, patterns(),
       "Single bodies. Strung together, they pass force only downward."},
      {"box", "", node.box, or_auto(along(vec3(1e-5, far, metres))),
       "Width, length along the bone, and depth. It sets only inertia. By default from the bone "
       "and its skin."},
      {"offset", "", node.offset, or_auto(along(vec3(-far, far, metres))),
       "From the joint to the box's centre, in the bone's axes. By default half the bone."},
      {"tip", "", node.tip, or_auto(vec3(-far, far, metres)),
       "Where the last bone ends, in its axes. By default from its child or its skin."},
  };
}

Settings limit_settings(sim::Dynamics& node) {
  Settings settings{
      {"cone", "", node.cone, along(number(0, 180, degrees)),
       "How far a bone may swing from the incoming pose. 180 is free."},
      {"twist", "", node.twist, along(range(179, degrees)),
       "How far it may turn about its own length."},
  };
  for (size_t axis = 0; axis < 3; ++axis) {
    settings.emplace_back(fmt::format("limit.{}", "xyz"[axis]), "", node.angles[axis],
                          along(range(179, degrees)),
                          "How far it may turn about this axis of its own.");
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    settings.emplace_back(fmt::format("slide.{}", "xyz"[axis]), "", node.slide[axis],
                          along(range(far, metres)),
                          "How far it may move along this axis of its own.");
  }
  return settings;
}

Settings spring_settings(const std::string& key, sim::SpringSettings& spring,
                         const std::string& pulls) {
  return {
      {key + ".frequency", "", spring.frequency, along(number(0, 100, {"Hz"})),
       pulls + " back to the incoming pose. 0 is no spring."},
      {key + ".damping_ratio", "", spring.ratio, along(number(0, 10)),
       "0 rings for ever, and 1 does not overshoot."},
  };
}

Settings force_settings(sim::Dynamics& node) {
  return {
      {"damping", "", node.damping, along(number(0, 1000, {"a second"})),
       "The rate at which the air takes away speed."},
      {"gravity_scale", "", node.gravity_scale, along(number(-100, 100)),
       "With 0, the animated shape does not sag."},
      {"force", "", node.force, point_signal(),
       "A further acceleration, in m/s² and the model's axes."},
      {"wind", "", node.wind, along(number(0, 1000)), "The acceleration from 1 m/s of wind."},
      {"colliders", "", node.colliders, patterns(), "The colliders that it meets."},
      {"radius", "", node.radius, or_auto(along(number(0, far, metres))),
       "Of the body, against colliders. By default half its width."},
      {"friction", "", node.friction, number(0, 10), "The coefficient against colliders."},
      {"pin_tip", "", node.is_pinned, boolean(), "Hold the tip where the incoming pose has it."},
      {"pin_to", "", node.pin_to, or_none(point_signal()), "Or hold it to this bone or point."},
      {"space", "", node.space, choice<sim::Space>({"component", "world", "bone"}),
       "What motion it feels: all but the root bone's, all, or only that against space_bone."},
      {"space_bone", "", node.space_bone, text(), "That bone."},
      {"pre_iterations", "", node.iterations.pre, whole<int>(1, 100),
       "The most times that a step revises which limits and contacts act."},
      {"post_iterations", "", node.iterations.post, whole<int>(1, 100),
       "The most times that it then corrects drift. A step that needs more is halved."},
  };
}

}  // namespace

Settings settings_of(sim::Dynamics& node) {
  return joined({body_settings(node), limit_settings(node),
                 spring_settings("spring", node.angular_spring, "Turns it"),
                 spring_settings("linear_spring", node.linear_spring, "Slides it"),
                 force_settings(node)});
}

Settings collider_settings(sim::Collider& collider) {
  return {
      {"name", "", collider.name, text(), "For a node's colliders."},
      {"shape", "", collider.kind, choice<sim::ShapeKind>({"sphere", "capsule", "plane"}),
       "Its kind."},
      {"bone", "", collider.bone, text(),
       "The bone that carries it, and in whose axes it is placed. With none, the model's."},
      {"position", "", collider.position, vec3(-far, far, metres),
       "A sphere's centre, a capsule's first end, or a point of a plane."},
      {"end", "", collider.end, or_auto(vec3(-far, far, metres)),
       "A capsule's other end. By default the bone's tip."},
      {"normal", "", collider.normal, direction(), "Toward the side of a plane where bodies stay."},
      {"radius", "", collider.radius, number(0, far, metres), "Of a sphere or capsule."},
      {"inside", "", collider.keeps_in, boolean(), "Keep bodies in, and not out."},
      {"mirror", "", collider.mirror, boolean(), "Add its twin on the other side."},
  };
}

Settings wind_settings(sim::Wind& wind) {
  return {
      {"speed", "", wind.speed, number_signal(), "In m/s."},
      {"direction", "", wind.direction, direction(), "The way it blows."},
      {"center", "", wind.center, or_none(point_signal()),
       "Or it blows outward from this point or bone."},
      {"radius", "", wind.radius, number(1e-4, far, metres), "How far that reaches."},
      {"gusts", "", wind.gusts, number(0, 10), "Their strength, as a share of the speed."},
      {"gust_frequency", "", wind.gust_frequency, number(0.01, 30, {"Hz"}),
       "About how often they come."},
      {"start", "", wind.start, number(0, an_hour, seconds), "When it starts."},
      {"duration", "", wind.duration, or_none(number(0.01, an_hour, seconds)),
       "Makes it a blast that swells and dies in this time."},
  };
}

Settings solver_settings(sim::SolverSettings& solver) {
  return {
      {"solver.preroll", "", solver.preroll, number(0, 60, seconds),
       "Of settling, before a clip that does not loop."},
      {"solver.max_substeps", "", solver.max_substeps, whole<int>(1, 1024),
       "In a step of 1/240 s. A warning says when more are wanted."},
      {"solver.max_loop_time", "", solver.max_loop_time, number(0, 600, seconds),
       "For which a loop is repeated, before what has not settled is blended out."},
      {"solver.teleport_speed", "", solver.teleport_speed, number(0, huge, {"m/s"}),
       "A root that moves faster carries its chain along. 0 is 25 times the skeleton's size a "
       "second."},
  };
}

}  // namespace vatbake::bake
