#include "sim/bones/chain.h"

#include "sim/bones/player.h"
#include "sim/core/assert.h"

namespace vatbake::sim {
namespace {

constexpr double repeats_within = 0.02 * degree;
constexpr double most_stalled_time = 4;  // s for which a loop may come no nearer to repeating

/// The last cycle starts where the one before it ended, and at the same speed. So fading from the
/// last into that one closes the loop, however far they are from each other.
void close_loop(ChainMotion& last, std::span<const Transform> before, size_t links) {
  const size_t end = last.deviations.size() / links - 1;
  for (size_t i = 0; i < last.deviations.size(); ++i) {
    const size_t tick = i / links;
    const double share = eased(static_cast<double>(tick), static_cast<double>(end));
    if (tick == end)
      last.report.blended =
          std::max(last.report.blended, angle_between(last.deviations[i].turn, before[i].turn));
    last.deviations[i] = mix(last.deviations[i], before[i], share);
  }
}

/// A cycle that nearly repeats, shifted slightly so that it ends where the original starts.
std::vector<Transform> shifted_to_start(std::vector<Transform> all, size_t links) {
  for (size_t link = 0; link < links; ++link) {
    const Transform first = all[link];
    const Transform last = all[all.size() - links + link];
    for (size_t i = link; i < all.size(); i += links)
      all[i] = {all[i].move + first.move - last.move, all[i].turn * ~last.turn * first.turn};
  }
  return all;
}

}  // namespace

ChainMotion play_chain(Stepper stepper, const Drives& drives, double tick, bool loops,
                       const SolverSettings& settings) {
  VATBAKE_ASSERT(drives.size() > 0 && tick > 0);
  const size_t links = stepper.links().size();
  Player player(std::move(stepper), drives[0], tick, settings);
  if (!loops || drives.size() == 1) {
    player.preroll(drives[0], drives[drives.size() > 1 ? 1 : 0]);
    return player.motion_of(player.play(drives));
  }
  player.settle(drives[0]);
  Pass before = player.play(drives);
  player.teleport(drives.back(), drives[0]);
  double nearest = std::numeric_limits<double>::infinity();
  double give_up_at = 0;           // s
  std::vector<BodyState> earlier;  // as the cycle before started
  for (;;) {
    const std::vector<BodyState> start = player.bodies();
    Pass last = player.play(drives, before);
    if (last.has_converged) return player.motion_of(std::move(last));
    player.teleport(drives.back(), drives[0]);
    const double distance = player.distance_from(start);
    if (distance < 0.7 * nearest) {
      nearest = distance;
      give_up_at = std::min(player.simulated() + most_stalled_time, settings.max_loop_time);
    }
    const bool repeats = distance < repeats_within;
    if (repeats) before.deviations = shifted_to_start(last.deviations, links);
    if (repeats || (!earlier.empty() && player.simulated() >= give_up_at)) {
      ChainMotion motion = player.motion_of(std::move(last));
      close_loop(motion, before.deviations, links);
      return motion;
    }
    // After a skip, the next cycle does not start where this one ended.
    const bool has_skipped = !earlier.empty() && player.skip_creep(start, earlier, drives[0]);
    before = has_skipped ? Pass() : std::move(last);
    earlier = has_skipped ? std::vector<BodyState>() : start;
  }
}

}  // namespace vatbake::sim
