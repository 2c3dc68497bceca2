// Picks clips by name, and their frame rate.
#pragma once

#include <algorithm>

#include "sim/core/error.h"
#include "sim/core/names.h"
#include "sim/scene/clip.h"

namespace vatbake::bake {

/// The rate to bake at, given that of the source's keys. Sparse keys say nothing of a frame rate.
[[nodiscard]] inline double usual_fps(double key_rate) {
  return key_rate >= 24 ? key_rate : 30;
}

/// The same for clips that share one rate, which is that of the fastest keys.
[[nodiscard]] inline double usual_fps(std::span<const Clip> clips) {
  double fastest = 0;
  for (const Clip& clip : clips) fastest = std::max(fastest, key_rate(clip).value_or(0));
  return usual_fps(fastest);
}

/// In the patterns' order, or all of them if there is none. Fails on a pattern that matches
/// nothing.
template <class Named>
[[nodiscard]] std::vector<Named> picked_clips(std::vector<Named> clips,
                                              std::span<const std::string> patterns) {
  if (patterns.empty()) return clips;
  std::vector<std::string> names;
  for (const Named& clip : clips) names.push_back(clip.name);
  std::vector<Named> picked;
  for (const std::string& pattern : patterns) {
    bool is_matched = false;
    for (size_t i = 0; i < clips.size(); ++i) {
      // FBX exporters put the object's name first, as in "Armature|Run".
      if (!matches(pattern, names[i]) && !matches("*|" + pattern, names[i])) continue;
      is_matched = true;
      if (std::ranges::count(picked, names[i], &Named::name) == 0)
        picked.push_back(std::move(clips[i]));
    }
    if (!is_matched)
      throw Error(Fault::usage, "there is no clip \"{}\".{}", pattern,
                  did_you_mean(pattern, names));
  }
  return picked;
}

}  // namespace vatbake::bake
