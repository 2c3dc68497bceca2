#include "bake/pack/travel.h"

#include "sim/core/assert.h"

namespace vatbake::bake {
namespace {

constexpr double unknown_key_rate = 120;  // keys a second, for a clip with no even rate of its own

}  // namespace

ClipTravels::ClipTravels(Model& model, const std::optional<sim::RootMotion>& choice)
    : choice_(choice) {
  if (model.skins.empty() && !choice) return;
  rig_ = sim::rig_of(model);
  for (const Clip& clip : model.clips) paths_.emplace_back(rig_, clip);
  if (choice.value_or(sim::RootMotion::keep) == sim::RootMotion::keep) return;
  for (size_t i = 0; i < paths_.size(); ++i) {
    const double rate = key_rate(model.clips[i]).value_or(unknown_key_rate);
    model.clips[i] = paths_[i].removed_from(std::move(model.clips[i]), rate);
  }
}

void ClipTravels::record(sim::Timeline& timeline, Notes& notes) const {
  VATBAKE_ASSERT(paths_.empty() || paths_.size() == timeline.clips.size());
  for (size_t i = 0; i < paths_.size(); ++i) {
    ClipRange& clip = timeline.clips[i];
    std::vector<double> times;
    for (const sim::Moment& moment : std::span(timeline.moments).subspan(clip.first, clip.frames))
      times.push_back(moment.time);
    if (clip.loops && times.size() > 1) times.push_back(times.back() + times[1] - times[0]);
    const Vec3 start = paths_[i].at(times[0]);
    clip.travel = paths_[i].at(times.back()) - start;
    if (clip.loops && !choice_) sim::warn_of_travelling_loop(clip.name, clip.travel, notes);
    if (choice_ != sim::RootMotion::extract || clip.travel == Vec3(0)) continue;
    for (const double time : times) clip.path.push_back(paths_[i].at(time) - start);
  }
}

}  // namespace vatbake::bake
