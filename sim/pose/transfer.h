// Brings clips from one file to the skeleton of another.
#pragma once

#include "sim/core/notes.h"
#include "sim/scene/model.h"

namespace vatbake::sim {

/// A bone's name without its "namespace:".
[[nodiscard]] inline std::string bare_name(const std::string& name) {
  return name.substr(name.find_last_of(":|") + 1);
}

/// Bones are matched by name, less any "namespace:". The two skeletons must have the same bone
/// axes, but may differ in unit and in the nodes above them. Fails if no bone matches.
[[nodiscard]] std::vector<Clip> transferred(const Model& from, const Model& to, Notes& notes);

}  // namespace vatbake::sim
