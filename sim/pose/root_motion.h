// A clip's travel over the ground: measuring it, and taking it out.
#pragma once

#include "sim/core/notes.h"
#include "sim/pose/rig.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

enum class RootMotion {
  keep,      // the travel stays in the clip
  in_place,  // it is taken out
  extract,   // it is taken out, and its path is recorded for the game to follow
};

/// With no choice made, the travel is kept and a loop that travels is warned of.
[[nodiscard]] Setting root_motion_setting(std::optional<RootMotion>& choice);

/// The path of the root, in a model whose root ever travels. In any other it is the path of the
/// hips, or for a cycle a steady line, so that the hips keep their sway. Height is left out.
class RootPath {
 public:
  /// The rig must outlive it.
  RootPath(const Rig& rig, const Clip& clip);

  /// From the clip's start to its end, in metres. Exactly 0 for a clip that only drifts.
  [[nodiscard]] const Vec3& travel() const { return travel_; }

  /// From the clip's start to that time.
  [[nodiscard]] Vec3 at(double time) const;

  /// The clip with this path taken out, and its travelling bones keyed `fps` times a second.
  [[nodiscard]] Clip removed_from(Clip clip, double fps) const;

 private:
  const Rig& rig_;
  Clip clip_;  // only the tracks that move `bone_`
  double duration_;
  size_t bone_;
  bool is_steady_ = false;
  Vec3 travel_{0};
};

void warn_of_travelling_loop(const std::string& clip, const Vec3& travel, Notes& notes);

}  // namespace vatbake::sim
