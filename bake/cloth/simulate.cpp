#include "bake/cloth/simulate.h"

#include <mutex>
#include <numeric>

#include "bake/format/cloth.h"
#include "bake/job/clip_choice.h"

namespace vatbake::bake {
namespace {

constexpr double widest_loop_gap = 0.02;  // of the cloth's size
constexpr double bytes_a_frame = 64;      // for each vertex and each point of the proxy

/// Whether the clip is to loop, and can: the pins must end where they start.
bool loops(const sim::Garment& garment, const Clip& clip, const ShotSettings& settings,
           Notes& notes) {
  if (garment.model.clips.empty()) return settings.loop;
  const double size = std::sqrt(area_of(garment.sheet));
  const double duration = duration_of(clip);
  if (!settings.loop && !settings.looping_clips) return sim::is_cyclic(clip, 0, duration, size);
  if (!settings.loop && !matches_any(*settings.looping_clips, clip.name)) return false;
  const double gap = sim::Puppet(garment, {&clip}).loop_gap();
  if (gap <= widest_loop_gap * size) return duration > 0;
  notes.warn("open_loop", fmt::format("\"{}\" does not loop, as its pins end {:.1f} cm from where "
                                      "they start. Close it with `vatbake bones` first.",
                                      clip.name, 100 * gap));
  return false;
}

SimulatedCloth planned(const sim::Garment& garment, const ShotSettings& settings, Notes& notes) {
  std::vector<Clip> clips = picked_clips(garment.model.clips, settings.clips);
  const bool is_still = clips.empty();
  if (is_still) clips = {{"cloth"}};
  std::vector<std::string> names;
  for (const Clip& clip : clips) names.push_back(clip.name);
  if (settings.looping_clips)
    check_patterns("looping_clips", *settings.looping_clips, names, notes);
  const double fps = settings.fps.value_or(usual_fps(clips));
  SimulatedCloth plan{std::make_shared<std::vector<Clip>>(std::move(clips)), {fps}};
  for (const Clip& clip : *plan.clips) {
    const bool is_loop = loops(garment, clip, settings, notes);
    const double duration = is_still
                                ? static_cast<double>(settings.frames - (is_loop ? 0 : 1)) / fps
                                : duration_of(clip);
    add_clip(plan.timeline, clip, 0, duration, is_loop);
    const size_t frames = plan.timeline.clips.back().frames;
    plan.shots.push_back(
        {&clip, frames, is_loop ? duration / static_cast<double>(frames) : 1 / fps, is_loop});
  }
  return plan;
}

}  // namespace

SimulatedCloth simulate_clips(const sim::Garment& garment, const ShotSettings& settings,
                              const sim::ClothPhysics& physics, uint64_t seed,
                              const std::optional<double>& max_memory, Notes& notes,
                              const Progress& progress) {
  SimulatedCloth cloth = planned(garment, settings, notes);
  const size_t vertices = garment.visible.mesh.positions.size() + garment.sheet.points.size();
  check_memory(max_memory,
               bytes_a_frame * static_cast<double>(vertices * cloth.timeline.moments.size()));
  const sim::MeshCarrier carrier(garment.sheet, garment.visible.mesh);
  cloth.takes.resize(cloth.shots.size());
  std::mutex telling;
  std::vector<double> shares(cloth.shots.size());
  parallel_for(cloth.shots.size(), 1, [&](size_t i) {
    cloth.takes[i] =
        simulate_cloth(garment, carrier, physics, cloth.shots[i], seed, [&](double share) {
          const std::lock_guard lock(telling);
          shares[i] = share;
          progress("simulate", std::accumulate(shares.begin(), shares.end(), 0.0) /
                                   static_cast<double>(shares.size()));
        });
  });
  for (size_t i = 0; i < cloth.takes.size(); ++i) {
    const sim::ClothTake& take = cloth.takes[i];
    if (cloth.shots[i].loops && take.travel.length() > 1e-3)
      cloth.timeline.clips[i].travel = take.travel;
    if (const std::string problem = cloth_problem(take.report); !problem.empty())
      notes.warn("failed_cloth", "The solve failed: " + problem + ".");
  }
  return cloth;
}

}  // namespace vatbake::bake
