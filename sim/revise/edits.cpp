#include "sim/revise/edits.h"

#include "sim/geometry/distance.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {

bool KeepOut::meets(const Box3& box) const {
  if (radius) return squared_gap(box, position) <= *radius * *radius;
  return box.intersects(Box3(position - size.value() / 2, position + size.value() / 2));
}

Settings settings_of(Edit& edit) {
  using namespace codec;
  return {
      {"names", edit.names, patterns(), "The pieces to change."},
      {"hide", edit.hides, boolean(),
       "Shrinks them away as they start to move. One that never moves goes as the clip starts."},
      {"delay", edit.delay, number(0, an_hour, seconds),
       "Holds them in place for this much longer, and then lets them fall among the others."},
      {"land_at", edit.land_at, or_none(vec3(-far, far, metres)),
       "Throws them so that they come to rest at this point."},
  };
}

Settings settings_of(KeepOut& region) {
  using namespace codec;
  return {
      {"position", region.position, vec3(-far, far, metres), "The middle of the region."},
      {"size", region.size, or_none(vec3(0, far, metres)), "Makes the region a box of this size."},
      {"radius", region.radius, or_none(number(0, far, metres)),
       "Makes the region a sphere of this radius."},
  };
}

Settings settings_of(ReviseSettings& revise) {
  using namespace codec;
  const auto does_something = [](const Edit& edit) {
    return !edit.names.empty() && edit.hides != (edit.delay > 0 || edit.land_at);
  };
  const auto has_shape = [](const KeepOut& region) {
    return region.size.has_value() != region.radius.has_value();
  };
  return {
      {"redo", revise.redo, patterns(),
       "Simulates these pieces of a locked take again, and those that rested on them. Another "
       "motion_seed gives another result."},
      Setting("edit", revise.edits,
              list_of(such_that(table_of<Edit>(),
                                "with names, and either hide or else delay or land_at",
                                does_something)),
              "Changes to single pieces. The others keep their motion, unless they rested on one "
              "that is changed.")
          .shown_as("[[edit]]\nnames = \"tower_12\"\nland_at = [6, 0, 2]"),
      Setting("keep_out", revise.keep_outs,
              list_of(such_that(table_of<KeepOut>(), "with either a size or a radius", has_shape)),
              "Regions in which no debris ends. A piece that would is thrown to the nearest edge, "
              "and the others keep their motion.")
          .shown_as("[[keep_out]]\nposition = [8, 0, 0]\nsize = [4, 6, 40]"),
  };
}

}  // namespace vatbake::sim
