// The job keys of the ragdoll node.
#include "sim/ragdoll/ragdoll.h"
#include "sim/settings/signal_codecs.h"

namespace vatbake::sim {

Settings settings_of(SegmentOverride& segment) {
  using namespace codec;
  return {
      {"bones", segment.bones, patterns(), "The bones whose ragdoll bodies this table changes."},
      {"radius", segment.radius, or_auto(number(1e-4, far, metres)),
       "The radius of each body's capsule. More keeps the bone further off the ground. By default "
       "it is measured from the skin."},
      {"mass", segment.mass, or_auto(number(1e-4, huge, {"kg"})),
       "The mass of each body. A heavier one drags the others along. By default that of its "
       "capsule filled with water."},
      {"swing", segment.swing, or_auto(number(0, 160, degrees)),
       "How far each joint may bend to either side of its average pose. More is floppier. By "
       "default the range that the model's clips use, with a margin."},
      {"twist", segment.twist, or_auto(number(0, 75, degrees)),
       "How far each joint may turn about the bone's length, to either side of its average pose. "
       "By default the range that the model's clips use, with a margin."},
  };
}

Settings settings_of(Ragdoll& node) {
  using namespace codec;
  return {
      {"start", node.start, number(0, an_hour, seconds),
       "When physics takes over from the animation."},
      {"blend_in", node.blend_in, number(0, 10, seconds),
       "How long the cross-fade from the animation to the ragdoll takes, after `start`."},
      {"push", node.push, vec3(-1e4, 1e4, {"m/s"}),
       "The velocity that a shove adds at `start`, in the model's axes. The head gets nearly all "
       "of it and the feet get none, so the character topples."},
      {"strength", node.strength, number_signal(0, 1),
       "How hard the joints' motors pull toward the pose that they follow. 0 is limp, and 1 holds "
       "the pose firmly."},
      {"follow", node.follow, or_none(clip_use()),
       "The clip that the joints' motors pull toward, played from `start`. By default the incoming "
       "pose."},
      {"friction", node.friction, number(0, 10),
       "The coefficient of friction between the ragdoll and the ground. Less lets it slide "
       "further."},
      {"except", node.except, patterns(),
       "Bones that get no ragdoll body, nor do the bones below them. They keep their animation."},
      {"bodies", node.segments, list_of(table_of<SegmentOverride>()),
       "Tables that change the radius, the mass or the joint limits of some bones' ragdoll "
       "bodies."},
      {"get_up", node.get_ups, list_of(clip_use()),
       "Clips of getting up. Once the ragdoll lies still, it blends into the one whose first pose "
       "is closest. With none, it stays down."},
      {"longest_fall", node.longest_fall, number(0.1, an_hour, seconds),
       "The longest time after `start` that the ragdoll may take to lie still. After that it gets "
       "up anyway."},
      {"blend_out", node.blend_out, number(0, 10, seconds),
       "How long the cross-fade from the ragdoll to the get-up clip takes."},
  };
}

}  // namespace vatbake::sim
