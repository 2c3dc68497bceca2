#include "bake/collapse_job.h"
#include "bake/settings/codecs.h"

namespace vatbake::bake {
namespace {

using namespace codec;

constexpr Unit speed_unit{"m/s"};

Settings sphere_settings(sim::SweepSphere& sphere) {
  return {
      {"center", "", sphere.center, vec3(-far, far, metres), "Where it is."},
      {"radius", "", sphere.radius, number(1e-6, far, metres), "In the end."},
      {"start", "", sphere.start, number(0, an_hour, seconds), "When it appears."},
      {"duration", "", sphere.duration, number(0, an_hour, seconds), "How long it takes to grow."},
  };
}

Settings blast_settings(sim::Blast& blast) {
  return {
      {"time", "", blast.time, number(0, an_hour, seconds), "When."},
      {"position", "", blast.position, vec3(-far, far, metres), "Where."},
      {"speed", "", blast.speed, number(-1e4, 1e4, speed_unit), "At its centre."},
      {"radius", "", blast.radius, number(1e-6, far, metres), "Where it has died away."},
      {"falloff", "", blast.falloff, number(0, 10), "0 is none, and 1 is linear."},
      {"frees", "", blast.frees, boolean(), "Whether it frees held pieces."},
  };
}

Settings rule_settings(PieceRule& rule) {
  return {
      {"names", "", rule.names, patterns(), "Of pieces."},
      {"materials", "", rule.materials, patterns(), "Of which a piece must have one."},
      {"density", "", rule.density, or_auto(number(1e-3, 1e3)), "Against the usual 1."},
      {"friction", "", rule.friction, or_auto(number(0, 10)), "Against other pieces."},
      {"bounce", "", rule.bounce, or_auto(number(0, 1)), "Of two that meet, the higher counts."},
  };
}

Settings release_settings(CollapseJob& job) {
  sim::Controls& controls = job.controls;
  return {
      Setting("sweep.sphere", "", job.sweep.spheres, list_of(table_of(sphere_settings)),
              "Spheres that grow to their radius in their duration, and free pieces as boxes do. "
              "They replace the preset box.")
          .shown_as("[[sweep.sphere]]\ncenter = [0, 1, 2]\nradius = 3\nduration = 0.5"),
      {"sweep.jitter", "", job.sweep.jitter, number(0, an_hour, seconds),
       "Each piece is freed up to this much later."},
      {"release.support", "--support", controls.needs_support, boolean(),
       "Free each held piece that has no path to the ground or to a pinned piece."},
      {"release.impact", "", controls.freeing_impact, or_none(number(0, 1e4, speed_unit)),
       "Free a held piece that is hit faster than this."},
      {"glue.size", "--glue", controls.glue.size, whole<size_t>(1, 1000),
       "Pieces start as chunks of up to this many. 1 is no glue."},
      {"glue.strength", "", controls.glue.strength, number(0, 1e4, speed_unit),
       "A faster impact or blast breaks a chunk."},
      {"glue.until", "", controls.glue.until, or_none(number(0, an_hour, seconds)),
       "From this time, every freed chunk breaks."},
  };
}

Settings force_settings(CollapseJob& job) {
  return {
      Setting("blast", "", job.controls.blasts, list_of(table_of(blast_settings)),
              "Each frees the pieces within its radius and throws them outward. Falloff 0 is none, "
              "and 1 is linear.")
          .shown_as("[[blast]]\ntime = 0.2\nposition = [0, 1, 2]\nspeed = 6\nradius = 3"),
      {"air.drag", "", job.controls.drag, number(0, 100, {"a second"}),
       "The rate at which the median piece takes up the wind's speed. Smaller and lighter ones "
       "feel more."},
      {"air.wind", "", job.controls.wind, vec3(-1e3, 1e3, speed_unit), "It acts through the drag."},
      Setting("piece", "", job.rules, list_of(table_of(rule_settings)),
              "Values for pieces by name or material. Density is against the usual 1, and later "
              "rules win.")
          .shown_as("[[piece]]\nmaterials = \"wood\"\ndensity = 0.3\nbounce = 0.2"),
      {"colliders.nodes", "--collider", job.colliders.nodes, patterns(),
       "Mesh nodes that debris meets, as they are animated. They are not pieces."},
      Setting("colliders.files", "", job.colliders.files, list_of(path()),
              "Further models that are colliders.")
          .unrecorded(),
      {"colliders.bake", "", job.colliders.are_baked, boolean(),
       "Put the model's own colliders into the bake too."},
      {"physics.quality", "--quality", job.physics.quality,
       choice<sim::Quality>({"draft", "normal", "high"}),
       "Sets the usual substeps and iterations."},
      {"physics.skip_hidden", "--skip-hidden", job.skips_hidden, boolean(),
       "Pieces wholly below the ground pass through each other, which is quicker."},
  };
}

Settings ending_settings(CollapseJob& job) {
  return {
      {"ending.fit", "--fit", job.ending.fits, boolean(),
       "Simulate until it dies down, and retime that to end exactly with the clip."},
      {"ending.debris", "--debris", job.ending.debris,
       choice<sim::Debris>({"stay", "settle", "sink", "shrink"}),
       "At the end, freed pieces slow to a stop, and may sink or shrink away."},
      {"ending.duration", "", job.ending.duration, number(0.01, an_hour, seconds),
       "How long that takes."},
      {"ending.trim", "--trim", job.ending.trims, boolean(),
       "Drop the frames at the end in which nothing in sight moves."},
      {"events.count", "--events", job.event_count, whole<size_t>(0, 10'000),
       "List up to this many releases and impacts, for dust and sound."},
      {"sockets", "", job.sockets, patterns(), "Empty nodes that ride on their nearest piece."},
  };
}

}  // namespace

Settings control_settings(CollapseJob& job) {
  return joined({release_settings(job), force_settings(job), ending_settings(job)});
}

}  // namespace vatbake::bake
