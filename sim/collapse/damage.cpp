#include "sim/collapse/damage.h"

#include "sim/core/limits.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {

Settings settings_of(Damage& damage) {
  using namespace codec;
  const Settings own{
      {"name", damage.name, text(), "The name of the stage's clip; by default stage_1 and so on."},
      {"frames", damage.frames, or_auto(whole<size_t>(2, frame_limit.most)),
       "The length of the stage's clip; by default the job's frames."},
  };
  return std::apply(
      [&](auto&... each) {
        return joined({own, settings_of(each)...});
      },
      damage.blows);
}

std::vector<ClipRange> clips_of(std::span<const Damage> stages, size_t usual_frames) {
  std::vector<ClipRange> clips;
  size_t first = 0;
  for (const Damage& stage : stages) {
    std::string name = stage.name.empty() ? fmt::format("stage_{}", clips.size() + 1) : stage.name;
    if (std::ranges::count(clips, name, &ClipRange::name) > 0)
      throw Error(Fault::usage, "two stages of damage are called \"{}\". Rename one.", name);
    clips.push_back({std::move(name), first, stage.frames.value_or(usual_frames)});
    first += clips.back().frames;
  }
  enforce(frame_limit, first, Fault::usage);
  return clips;
}

}  // namespace vatbake::sim
