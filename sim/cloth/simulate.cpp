// A loop is closed in two ways. All that drives the cloth repeats, so each cycle is much like the
// last. And as flutter never quite repeats, the end of the cycle is steered toward the frames that
// led into its start. Steering acts through the solver, so it stretches nothing and enters nothing.
// What little is left is faded out, and so the last frame leads on to the first in place and speed.
#include "sim/cloth/simulate.h"

#include "sim/cloth/stage.h"
#include "sim/core/error.h"
#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

constexpr double usual_preroll = 2;     // s
constexpr double posing_seconds = 0.5;  // of it, in which the model leaves its rest pose
constexpr double steered_seconds = 1.2;
constexpr double steering_time = 0.12;      // s, in which steering would close the gap
constexpr double stretch_allowance = 0.04;  // beyond max_stretch
constexpr double deep_share = 0.05;         // of the cloth's size

using Frames = std::vector<std::vector<Vec3>>;

struct ClothState {
  std::vector<Vec3> places;
  std::vector<Vec4f> velocities;
};

/// Plays the frames from the start of the pre-roll, which have negative numbers, to the clip's end.
class ShotPlayer {
 public:
  ShotPlayer(const Garment& garment, const ClothPhysics& physics, const Shot& shot, uint64_t seed)
      : garment_(garment),
        shot_(shot),
        puppet_(garment, shot),
        steered_(shot.loops ? std::min(frames_in(steered_seconds), std::ssize(*this)) : 0),
        posing_(frames_in(std::min(posing_seconds, preroll_of(physics) / 2))),
        first_(-std::max(frames_in(preroll_of(physics)), posing_ + steered_)),
        stage_(garment, physics, shot, puppet_, seed, motions_at(static_cast<double>(first_))) {}

  /// The clip's frames.
  [[nodiscard]] size_t size() const { return shot_.frames; }
  [[nodiscard]] const Puppet& puppet() const { return puppet_; }

  /// The sheet's points in each frame of the clip.
  Frames play(ClothReport& report, const std::function<void(double)>& on_frame) {
    Frames frames;
    const std::ptrdiff_t end = std::ssize(*this);
    for (std::ptrdiff_t frame = first_; frame < end; ++frame) {
      if (frame > first_) advance_to(frame, report);
      const std::span<const Vec3> places = stage_.solver().places();
      const std::span<const Vec4f> velocities = stage_.solver().velocities();
      if (frame < 0 && frame >= -steered_)
        lead_in_.push_back(
            {{places.begin(), places.end()}, {velocities.begin(), velocities.end()}});
      on_frame(static_cast<double>(frame - first_ + 1) / static_cast<double>(end - first_));
      if (frame < 0) continue;
      frames.emplace_back(places.begin(), places.end());
      if (frame >= end - steered_)
        close_loop(static_cast<size_t>(frame - end + steered_), frames.back());
      const Intrusion deepest =
          stage_.obstacles().deepest(frames.back(), motions_at(static_cast<double>(frame)));
      if (deepest.depth > report.penetration)
        std::tie(report.penetration, report.entered) = std::tie(deepest.depth, deepest.obstacle);
    }
    return frames;
  }

 private:
  [[nodiscard]] std::ptrdiff_t frames_in(double seconds) const {
    return static_cast<std::ptrdiff_t>(std::ceil(seconds / shot_.step - 0.01));
  }

  [[nodiscard]] double preroll_of(const ClothPhysics& physics) const {
    const std::vector<bool>& is_pinned = garment_.sheet.is_pinned;
    return physics.preroll.value_or(
        std::count(is_pinned.begin(), is_pinned.end(), true) > 0 ? usual_preroll : 0);
  }

  /// From 0 to 1 while the model takes its pose.
  [[nodiscard]] double posed_share(double frame) const {
    return eased(frame - static_cast<double>(first_), static_cast<double>(posing_));
  }

  [[nodiscard]] std::vector<Mat4> motions_at(double frame) const {
    const double share = posed_share(frame);
    return share < 1 ? puppet_.motions_toward(frame * shot_.step, share)
                     : puppet_.motions(frame * shot_.step);
  }

  void advance_to(std::ptrdiff_t frame, ClothReport& report) {
    const int ticks = stage_.ticks_in_frame();
    for (int tick = 1; tick <= ticks; ++tick) {
      const double at = static_cast<double>(frame - 1) + static_cast<double>(tick) / ticks;
      stage_.tick(at * shot_.step, motions_at(at), posed_share(at));
      if (frame > 0) report.substeps = std::max(report.substeps, stage_.solver().substeps());
      // The next tick could not even sort such points into a grid.
      if (!std::ranges::all_of(stage_.solver().places(),
                               [](const Vec3& p) { return p.length2() < 1e16; })) {
        throw Error(Fault::check,
                    "the cloth flew apart in \"{}\". Check the model's scale, and that the clip "
                    "does not scale the cloth to nothing.",
                    shot_.clip->name);
      }
    }
  }

  /// Steers the cloth toward that frame of the lead-in, and fades `shown` into it.
  void close_loop(size_t index, std::vector<Vec3>& shown) {
    const auto count = static_cast<double>(steered_);
    const double done = static_cast<double>(index) + 1;
    const double grip = eased(done, 0.7 * count) * std::min(4 * shot_.step / steering_time, 1.0);
    const double fade = eased(done - 0.5 * count, 0.5 * count);
    const std::span<Vec4f> velocities = stage_.solver().velocities();
    for (size_t i = 0; i < shown.size(); ++i) {
      if (garment_.sheet.is_pinned[i]) continue;
      const Vec3 gap = lead_in_[index].places[i] + puppet_.travel() - shown[i];
      const Vec4f wanted = lead_in_[index].velocities[i] +
                           with_zero_w(gap / std::max(steering_time, 2 * shot_.step));
      velocities[i] += (wanted - velocities[i]) * static_cast<float>(grip);
      shown[i] += gap * fade;
    }
  }

  const Garment& garment_;
  Shot shot_;
  Puppet puppet_;
  std::ptrdiff_t steered_;  // frames, as is the next
  std::ptrdiff_t posing_;
  std::ptrdiff_t first_;
  ClothStage stage_;
  std::vector<ClothState> lead_in_;  // the frames just before the first
};

/// How far the farthest vertex goes to each frame from the one before. The first is the seam.
std::vector<double> steps_of(const Frames& frames, const Vec3& travel) {
  std::vector<double> steps(frames.size());
  for (size_t frame = 0; frame < frames.size(); ++frame) {
    const std::vector<Vec3>& last = frames[(frame == 0 ? frames.size() : frame) - 1];
    for (size_t i = 0; i < last.size(); ++i) {
      const Vec3 step = frames[frame][i] - last[i] + (frame == 0 ? travel : Vec3(0));
      steps[frame] = std::max(steps[frame], step.length());
    }
  }
  return steps;
}

/// Of the sheet under each visible edge. The outside of a fold is longer than that in a mesh that
/// is thick, or finer than the sheet, and that is no fault of the solve.
double stretch_of(const ClothSheet& sheet, const MeshCarrier& carrier, const Frames& frames) {
  const Mesh& mesh = carrier.mesh();
  const TriangleTree tree(triangles_of(sheet));
  std::vector<Foot> feet;
  for (const Vec3& place : mesh.positions) feet.push_back(foot_of(tree, place));
  const auto feet_on = [&](std::span<const Vec3> points) {
    std::vector<Vec3> places;
    for (const auto& [triangle, weights] : feet) {
      const TrianglePoints corners = corners_of(points, sheet.faces[triangle]);
      places.push_back(corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z);
    }
    return places;
  };
  const std::vector<Vec3> rest = feet_on(sheet.points);
  const double shortest = 0.01 * spacing_of(sheet);
  std::vector<Face> faces;
  for (const Triangle& triangle : mesh.triangles) faces.push_back(triangle.corners);
  std::vector<FaceEdge> edges;
  for (const SharedEdge edge : SheetEdges(faces)) {
    const FaceEdge& side = edge[0];
    if ((rest[side.from] - rest[side.to]).length() > shortest &&
        !(carrier.is_pinned(side.from) && carrier.is_pinned(side.to)))
      edges.push_back(side);
  }
  std::vector<double> worst(frames.size(), 1);  // the square of each frame's
  parallel_for(edges.empty() ? 0 : frames.size(), 1, [&](size_t frame) {
    const std::vector<Vec3> now = feet_on(frames[frame]);
    std::vector<double> squares;
    for (const auto& [from, to, apex, face] : edges)
      squares.push_back((now[to] - now[from]).length2() / (rest[to] - rest[from]).length2());
    const auto nth = squares.begin() + std::ssize(squares) * 99 / 100;
    std::ranges::nth_element(squares, nth);
    worst[frame] = std::max(*nth, 1.0);
  });
  return std::sqrt(std::ranges::max(worst)) - 1;
}

}  // namespace

ClothTake simulate_cloth(const Garment& garment, const MeshCarrier& carrier,
                         const ClothPhysics& physics, const Shot& shot, uint64_t seed,
                         const std::function<void(double)>& on_frame) {
  ShotPlayer player(garment, physics, shot, seed);
  ClothTake take{.travel = player.puppet().travel(),
                 .report = {.clip = shot.clip->name,
                            .stretch_bound = physics.fabric.max_stretch + stretch_allowance,
                            .penetration_bound = deep_share * std::sqrt(area_of(garment.sheet))}};
  take.frames = player.play(take.report, on_frame);
  take.report.stretch = stretch_of(garment.sheet, carrier, take.frames);
  const MovingSurface& visible = garment.visible;
  parallel_for(shot.frames, 1, [&](size_t frame) {
    std::vector<Vec3>& places = take.frames[frame] = carrier.positions(take.frames[frame]);
    // Pinned vertices go exactly with the skin, so that no crack opens where they are sewn to it.
    const std::vector<Mat4> motions =
        player.puppet().motions(static_cast<double>(frame) * shot.step);
    for (size_t i = 0; i < places.size(); ++i) {
      if (carrier.is_pinned(i))
        places[i] = moved(visible.mesh.positions[i], visible.movers[i], motions);
    }
  });
  if (!shot.loops || shot.frames < 2) return take;
  std::vector<double> steps = steps_of(take.frames, take.travel);
  if (shot.clip->tracks.empty() && physics.winds.empty()) {
    // Nothing ties such a loop to a time, so it may start where it is calmest.
    const auto calmest = std::ranges::min_element(steps) - steps.begin();
    std::rotate(take.frames.begin(), take.frames.begin() + calmest, take.frames.end());
    std::rotate(steps.begin(), steps.begin() + calmest, steps.end());
  }
  take.report.seam = steps[0] / std::max(*std::max_element(steps.begin() + 1, steps.end()), 1e-6);
  return take;
}

}  // namespace vatbake::sim
