#include "sim/cloth/settings.h"

#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

// In the order of FabricKind. These are round figures of the right order for each.
constexpr std::array named_fabrics{Fabric{0.06, 1500, 8, 3e-6}, Fabric{0.18, 4000, 40, 3e-5},
                                   Fabric{0.45, 12'000, 200, 6e-4},
                                   Fabric{0.9, 20'000, 2000, 4e-3}};

Settings fabric_settings(FabricSettings& fabric) {
  using namespace codec;
  return {
      {"fabric.kind", fabric.kind, choice<FabricKind>({"silk", "cotton", "canvas", "leather"}),
       "What the cloth is made of, from the lightest and softest to the heaviest and stiffest."},
      {"fabric.density", fabric.density, or_auto(number(0.005, 100, {"kg/m²"})),
       "The cloth's mass for its area. More hangs lower in wind and swings for longer. By default "
       "that of fabric.kind."},
      {"fabric.stretch", fabric.stretch, or_auto(number(0.1, 1e7, {"N/m"})),
       "How hard the cloth resists a pull along its threads, which run up and across it. Less is "
       "more elastic, up to fabric.max_stretch. By default that of fabric.kind."},
      {"fabric.shear", fabric.shear, or_auto(number(0.1, 1e7, {"N/m"})),
       "How hard the cloth resists being skewed or pushed together. Less drapes closely, and more "
       "creases like paper. By default that of fabric.kind."},
      {"fabric.bend", fabric.bend, or_auto(number(0, 10, {"N·m"})),
       "How hard the cloth resists being bent from its modelled shape. More gives fewer and wider "
       "folds. By default that of fabric.kind."},
      {"fabric.max_stretch", fabric.max_stretch, number(0, 1),
       "How far the cloth can stretch before its threads lock, as a share of its length. Raise it "
       "for knitwear or rubber."},
      {"fabric.friction", fabric.friction, number(0, 2),
       "How much the cloth clings to the body, the colliders and the ground. 0 slides freely."},
  };
}

Settings air_settings(ClothPhysics& physics) {
  using namespace codec;
  ClothAir& air = physics.air;
  return {
      {"air.wind", physics.wind_speed, number(0, 100, metres_a_second),
       "The speed of the wind. A flag lifts at about 4, and flies out straight at about 10."},
      {"air.direction", physics.wind_direction, direction(), "The way that air.wind blows toward."},
      {"air.gusts", physics.gusts, number(0, 10),
       "How strong the gusts of air.wind are, as a share of its speed. 0 is a steady wind."},
      {"air.clips", physics.windy_clips, patterns(),
       "The clips in which air.wind blows. A run on the spot needs a head wind, and an idle does "
       "not."},
      {"air.eddies", air.eddies, number(0, 2),
       "How strong the swirls are that any wind sheds as it passes the cloth, as a share of its "
       "speed. More sends deeper ripples down a flag."},
      {"air.density", air.density, number(0, 2000, {"kg/m³"}),
       "The density of the air. With 0 there is no air, and with 1000 the cloth is under water."},
      {"air.drag", air.drag, number(0, 10),
       "The drag coefficient of air that meets the cloth square on. More makes it billow, and fall "
       "slowly."},
      {"air.lift", air.lift, number(0, 10),
       "The lift coefficient of air that meets the cloth at a glance. More makes it flutter."},
      {"air.friction", air.friction, number(0, 10),
       "The drag coefficient of air that runs along the cloth. More pulls a flag out straighter."},
      Setting("wind", physics.winds,
              list_of(such_that(table_of<Wind>(), "whose values are numbers or keys", is_keyed)),
              "Further winds and puffs of air, which add to air.wind.")
          .shown_as("[[wind]]\nspeed = 6\ndirection = [1, 0, 0]"),
  };
}

Settings collision_settings(ClothPhysics& physics) {
  using namespace codec;
  return {
      Setting("collider", physics.colliders, list_of(table_of<Collider>()),
              "Spheres, capsules and planes that the cloth stays outside of, or inside.")
          .shown_as("[[collider]]\nshape = \"sphere\"\nposition = [0, 1, 0]\nradius = 0.3"),
      {"collide.self", physics.collides_with_itself, boolean(),
       "Keeps the cloth from passing through itself."},
      {"collide.ground", physics.has_ground, boolean(), "Keeps the cloth above ground.level."},
      {"collide.margin", physics.margin, or_auto(number(0, far, metres)),
       "The gap that the cloth keeps from all that it collides with. More hides a body that shows "
       "through. By default from 2% of the cloth's size for a fine mesh to 4% for a coarse one."},
      {"ground.level", physics.ground_level, or_auto(number(-far, far, metres)),
       "The height of the ground. By default 0 if the model stands there or the cloth has no pins, "
       "and otherwise there is no ground."},
  };
}

}  // namespace

Fabric fabric_of(const FabricSettings& settings) {
  const Fabric& named = named_fabrics.at(static_cast<size_t>(settings.kind));
  return {settings.density.value_or(named.density),
          settings.stretch.value_or(named.stretch),
          settings.shear.value_or(named.shear),
          settings.bend.value_or(named.bend),
          settings.max_stretch,
          settings.friction};
}

Settings settings_of(GarmentSettings& garment) {
  using namespace codec;
  const Codec<PaintChannel> channel = choice<PaintChannel>({"red", "green", "blue", "alpha"});
  return {
      {"meshes", garment.meshes, patterns(),
       "The mesh nodes that are cloth, or else the materials. By default the only mesh, or those "
       "with a name such as cape, skirt or flag."},
      {"subdivide", garment.subdivisions, whole<int>(0, 6),
       "How many times each triangle of the cloth is split into four, so that a coarse mesh can "
       "show folds. The result keeps the new triangles."},
      {"pin", garment.pins,
       comma_list_of(choice<Pin>({"top", "left", "right", "skin", "paint", "none"})),
       "Where the cloth is held: along a side, where it meets the skin or another mesh, or where "
       "it is painted. Left is toward -x. By default skin if it meets anything, and else top."},
      {"pin_width", garment.pin_width, number(0, far, metres),
       "How far in from a pinned side the cloth is held. With 0 it hinges on its border, and with "
       "more it is clamped."},
      {"max_distance", garment.max_distance, or_none(number(0, far, metres)),
       "How far a vertex may go from where the skin would put it. Less keeps the cloth nearer to "
       "its modelled shape."},
      {"paint.set", garment.paint_set, whole<size_t>(0, 7),
       "The set of vertex colours, counted from 0, that holds the paint. If it is used, it is left "
       "out of the result."},
      {"paint.pin", garment.pin_channel, channel,
       "The channel of the paint that pins a vertex where it is over a half, with pin = "
       "\"paint\"."},
      {"paint.max_distance", garment.distance_channel, or_none(channel),
       "A channel of the paint that multiplies max_distance. Where it is 0, the vertex is pinned."},
      {"proxy.vertices", garment.proxy_points, or_auto(whole<size_t>(16, most_proxy_points)),
       "About how many vertices are simulated. More gives finer folds, and takes longer. By "
       "default as many as the mesh has, but from 400 to 5000."},
      {"collide.body", garment.collides_with_body, boolean(),
       "Keeps the cloth out of the model's other meshes."},
      {"collide.meshes", garment.body_meshes, patterns(),
       "The mesh nodes that the cloth stays out of. By default all, except things that a "
       "character holds, such as weapons."},
  };
}

Settings settings_of(ClothPhysics& physics) {
  using namespace codec;
  const Settings solver{
      {"gravity", physics.gravity, number(0, 1000, {"m/s²"}),
       "How fast the cloth accelerates downward. More makes a giant's cloth move like a person's."},
      {"solver.preroll", physics.preroll, or_auto(number(0, 60, seconds)),
       "How long the cloth is simulated before a clip starts, so that it has settled. With 0, it "
       "starts as modelled. By default 2, or 0 if it has no pins."},
      {"solver.max_substeps", physics.max_substeps, whole<int>(1, 4096),
       "The most substeps that a step of 1/240 s may be divided into. More holds a fine mesh "
       "together in violent motion, and takes longer."},
  };
  return joined({fabric_settings(physics.fabric), air_settings(physics),
                 collision_settings(physics), solver});
}

}  // namespace vatbake::sim
