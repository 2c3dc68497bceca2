// The job keys of the ragdoll node.
#include "sim/ragdoll/doll.h"
#include "sim/settings/signal_codecs.h"

namespace vatbake::sim {

Settings settings_of(SegmentOverride& segment) {
  using namespace codec;
  return {
      {"bones", segment.bones, patterns(), "Those that this is for."},
      {"radius", segment.radius, or_auto(number(1e-4, far, metres)), "Of the capsule."},
      {"mass", segment.mass, or_auto(number(1e-4, huge, {"kg"})), "By default that of water."},
      {"swing", segment.swing, or_auto(number(0, 160, degrees)), "Each way from its usual pose."},
      {"twist", segment.twist, or_auto(number(0, 75, degrees)), "Likewise."},
  };
}

Settings settings_of(Ragdoll& node) {
  using namespace codec;
  return {
      {"start", node.start, number(0, an_hour, seconds), "When physics takes over."},
      {"blend_in", node.blend_in, number(0, 10, seconds), "The cross-fade from then."},
      {"push", node.push, vec3(-1e4, 1e4, {"m/s"}),
       "A shove, felt most at the head and not at the feet."},
      {"strength", node.strength, number_signal(0, 1), "Of the motors in the joints."},
      {"follow", node.follow, or_none(clip_use()),
       "What they pull toward. By default the incoming pose."},
      {"friction", node.friction, number(0, 10), "The coefficient against the ground."},
      {"except", node.except, patterns(), "Bones that get no body, with all below them."},
      {"bodies", node.segments, list_of(table_of<SegmentOverride>()),
       "Overrides, in metres, kilograms and degrees."},
      {"get_up", node.get_ups, list_of(clip_use()),
       "Once at rest, it blends into the one whose first pose is closest."},
      {"longest_fall", node.longest_fall, number(0.1, an_hour, seconds),
       "It gets up after this long, at rest or not."},
      {"blend_out", node.blend_out, number(0, 10, seconds), "The cross-fade into the get-up."},
  };
}

}  // namespace vatbake::sim
