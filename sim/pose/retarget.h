// Plays the clips of one humanoid on another, with other names, proportions and rest pose.
#pragma once

#include "sim/core/notes.h"
#include "sim/pose/bone_map.h"

namespace vatbake::sim {

/// The clips of `from`, on the nodes of `to`. They are retargeted if the settings or the skeletons
/// call for that, and otherwise `transferred`.
[[nodiscard]] std::vector<Clip> clips_for(const Model& from, const Model& to,
                                          const RetargetSettings& settings, Notes& notes);

}  // namespace vatbake::sim
