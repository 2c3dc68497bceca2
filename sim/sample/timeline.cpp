#include "sim/sample/timeline.h"

#include <map>

#include "sim/core/assert.h"
#include "sim/core/limits.h"

namespace vatbake::sim {
namespace {

constexpr double same_pose = 1e-3;  // radians, or a share

bool ends_as_it_starts(const Track& track, double start, double end, double model_size) {
  if (track.property == Property::morph) {
    return std::ranges::equal(morph_weights(track, start), morph_weights(track, end),
                              [](double a, double b) { return std::abs(a - b) < same_pose; });
  }
  Transform first;
  Transform last;
  sample(track, start, first);
  sample(track, end, last);
  return (first.move - last.move).length() < same_pose * model_size &&
         (first.scale - last.scale).length() < same_pose * first.scale.length() + 1e-9 &&
         angle_between(first.turn, last.turn) < same_pose;
}

}  // namespace

void add_clip(Timeline& timeline, const Clip& clip, double start, double end, bool loops) {
  VATBAKE_ASSERT(start <= end && timeline.fps > 0);
  const double span = (end - start) * timeline.fps;
  const auto frames =
      static_cast<size_t>(loops ? std::max(std::round(span), 1.0) : std::ceil(span - 0.01) + 1);
  enforce(frame_limit, timeline.moments.size() + frames);
  timeline.clips.push_back({clip.name, timeline.moments.size(), frames, loops});
  const double step = loops ? (end - start) / static_cast<double>(frames) : 1 / timeline.fps;
  for (size_t frame = 0; frame < frames; ++frame)
    timeline.moments.push_back({&clip, std::min(start + static_cast<double>(frame) * step, end)});
}

bool is_cyclic(const Clip& clip, double start, double end, double model_size) {
  return !std::ranges::all_of(clip.tracks, is_constant) &&
         std::ranges::all_of(clip.tracks, [&](const Track& track) {
           return ends_as_it_starts(track, start, end, model_size);
         });
}

bool are_parts_of_one(std::span<const Clip> clips) {
  std::map<std::pair<size_t, bool>, const Clip*> movers;
  for (const Clip& clip : clips) {
    for (const Track& track : clip.tracks) {
      if (movers.try_emplace({track.node, track.property == Property::morph}, &clip)
              .first->second != &clip)
        return false;
    }
  }
  return clips.size() > 1;
}

}  // namespace vatbake::sim
