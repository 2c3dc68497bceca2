#include "sim/revise/tries.h"

namespace vatbake::sim {
namespace {

constexpr int most_tries = 16;
constexpr double shrinking_time = 0.2;  // s

// Of the piece's diameter.
constexpr double unseen_overlap = 0.004;
constexpr double close_enough = 0.2;  // to its target
constexpr double least_change = 0.3;  // in where a redone piece ends

constexpr double forbidden = 100;  // a cost beyond any overlap or miss

ReplayWorld setting_of(const Outcome& take, const Revising& revising) {
  const Motion& motion = take.motion;
  const FloorKind floor = take.backdrop.bowl
                              ? FloorKind::bowl
                              : std::max(revising.collapse.floor.kind, FloorKind::ground);
  ReplayWorld setting{ground_of(floor, take.backdrop), revising.collapse.physics, motion.fps,
                      motion.clips,
                      revising.ending.debris == Debris::settle || motion.clips.size() > 1};
  setting.physics.gravity_scale = take.backdrop.gravity.value() / earth_gravity;
  if (setting.clips.empty()) setting.clips = {{"", 0, motion.frames}};
  return setting;
}

Vec3 level(const Vec3& v) {
  return {v.x, 0, v.z};
}

/// A piece that missed by far has hit something, and another aim would not be the cure.
Vec3 correction_for(const Vec3& miss, double size) {
  return miss.length() < 2 * size ? miss * 0.6 : Vec3(0);
}

}  // namespace

Tries::Tries(const Outcome& take, const Revising& revising, std::span<const KeepOut> regions,
             const Paths& paths)
    : revising_(revising),
      regions_(regions),
      paths_(paths),
      gravity_(take.backdrop.gravity.value()),
      ground_level_(take.backdrop.ground_level.value()),
      setting_(setting_of(take, revising)),
      replay_(revising.building, setting_) {}

Overlaps Tries::overlaps_of(size_t piece, const PiecePath& track, size_t from) const {
  Overlaps overlaps;
  for (size_t frame = from; frame < track.size(); ++frame) {
    overlaps.at_end = paths_.overlap(piece, track[frame], frame);
    overlaps.worst = std::max(overlaps.worst, overlaps.at_end);
  }
  return overlaps;
}

bool Tries::trespasses(const Body& body, const PiecePath& track) const {
  return std::ranges::any_of(setting_.clips, [&](const ClipRange& clip) {
    const Placement& end = track[clip.first + clip.frames - 1];
    if (end == Placement() || end.scale == 0) return false;
    // A rough face stands a little outside its hull.
    const Box3 box = grown(bounds_of(body, end), 0.03 * diameter_of(body));
    return std::ranges::any_of(regions_, [&](const KeepOut& region) { return region.meets(box); });
  });
}

RunUp Tries::run_up(size_t piece, const Change& change) const {
  const PiecePath& old = paths_.track(piece);
  PiecePath script(std::min(change.delay, old.size()));
  // Alone, it needs more of its old path than the first twitch to get going.
  const size_t taken =
      change.delay > 0 ? paths_.departure(piece, change.first_move) : change.departure;
  script.insert(script.end(), old.begin(), old.begin() + static_cast<std::ptrdiff_t>(taken) + 1);
  script.resize(std::min(script.size(), old.size()));
  for (Placement& placement : script) placement.scale = 1;
  return run_up_of(std::move(script), setting_.fps);
}

/// Places just outside every region, the nearest to where the piece ended first.
std::vector<Vec3> Tries::exits(size_t piece) const {
  const Vec3 end = paths_.center(piece, paths_.track(piece).back());
  const double radius = 1.3 * paths_.radius(piece);
  double furthest = 0;
  for (const KeepOut& region : regions_)
    furthest = std::max(furthest, (region.position - end).length() + region.reach());
  const double stride = std::max(radius / 2, furthest / 1000);
  std::vector<Vec3> places;
  for (int i = 0; i < 12; ++i) {
    const Vec3 way(std::cos(i * pi / 6), 0, std::sin(i * pi / 6));
    Vec3 place(end.x, ground_level_, end.z);
    const auto is_inside = [&](const KeepOut& region) {
      return region.meets(Box3(place - Vec3(radius),
                               Vec3(place.x, std::max(end.y, place.y), place.z) + Vec3(radius)));
    };
    while (std::ranges::any_of(regions_, is_inside)) place += way * stride;
    places.push_back(place);
  }
  std::stable_sort(places.begin(), places.end(), [&](const Vec3& a, const Vec3& b) {
    return level(a - end).length2() < level(b - end).length2();
  });
  return places;
}

ThrowAim Tries::aim_at(size_t piece, const Vec3& point, size_t departure) const {
  const Vec3 center(point.x, std::max(point.y, ground_level_) + 0.5 * paths_.radius(piece),
                    point.z);
  const ClipRange& clip = *std::ranges::find_if(
      setting_.clips, [&](const ClipRange& each) { return departure < each.first + each.frames; });
  const size_t left = clip.first + clip.frames - 1 - departure;
  return {center - paths_.center(piece, {}), 1, departure + left * 3 / 4};
}

Attempt Tries::judged(size_t piece, const Change& change, PiecePath track) const {
  const Body& body = revising_.building.bodies[piece];
  const double size = diameter_of(body);
  const auto excess = [&](double depth, double before) {
    return std::max((depth - before) / size - unseen_overlap, 0.0);
  };
  const Overlaps overlaps =
      overlaps_of(piece, track, std::min(change.departure + change.delay, track.size() - 1));
  Attempt attempt{.cost = 10 * excess(overlaps.at_end, change.overlaps.at_end) +
                          3 * excess(overlaps.worst, change.overlaps.worst)};
  if (trespasses(body, track)) attempt.cost += forbidden;
  if (change.is_nudged)
    attempt.cost +=
        0.1 *
        std::max(least_change -
                     (track.back().offset - paths_.track(piece).back().offset).length() / size,
                 0.0);

  const double fall = (track[track.size() - 2].offset - track.back().offset).y * setting_.fps;
  attempt.is_stranded = setting_.ends_still && fall > 0.3 * std::sqrt(gravity_ * size) &&
                        top_of(body, track.back()) > ground_level_;
  attempt.cost += attempt.is_stranded ? forbidden / 2 : 0;
  attempt.track = std::move(track);
  return attempt;
}

PiecePath Tries::shrinking(PiecePath track, size_t from) const {
  const double frames =
      std::min(shrinking_time * setting_.fps, static_cast<double>(track.size() - from));
  for (size_t frame = from; frame < track.size(); ++frame)
    track[frame].scale *=
        static_cast<float>(1 - eased(static_cast<double>(frame + 1 - from), frames));
  return track;
}

Attempt Tries::best(size_t piece, const Change& change) {
  const PiecePath& old = paths_.track(piece);
  if (change.hides) return {shrinking(old, change.departure)};
  if (old[change.departure].scale < 1) return {old};  // it is being removed
  const RunUp usual = run_up(piece, change);
  const double size = 2 * paths_.radius(piece);
  const bool is_aimed = (change.land_at || change.leaves_regions) && gravity_ > 0;
  const std::vector<Vec3> targets =
      change.leaves_regions ? exits(piece) : std::vector{change.land_at.value_or(Vec3(0))};
  // Over a bowl, it only passes through its target.
  const bool stays = setting_.ground && setting_.ground->curvature == 0;
  Random random(revising_.seed + 5, piece);
  Vec3 correction(0);  // for how far it slides, or what it glances off
  std::optional<Attempt> best;
  for (int i = 0; i < most_tries && !(best && best->cost == 0); ++i) {
    RunUp start = change.is_nudged || i > 0 ? nudged(usual, size, gravity_, random) : usual;
    const Vec3& target = targets[static_cast<size_t>(i / 2) % targets.size()];
    if (is_aimed) {
      ThrowAim aim = aim_at(piece, target + correction, usual.script.size() - 1);
      aim.loft = 1 + 0.2 * (i % 4);
      start = aimed(std::move(start), aim, gravity_, setting_.fps);
    }
    Attempt attempt = judged(piece, change, replay_.fly(piece, start, paths_));
    if (is_aimed && change.land_at) {
      const size_t frame =
          stays ? old.size() - 1 : std::min(start.brakes_from.value(), old.size() - 1);
      const Vec3 miss = level(target - paths_.center(piece, attempt.track[frame]));
      correction += correction_for(miss, size);
      attempt.cost += std::max(miss.length() / size - close_enough, 0.0);
      attempt.has_missed = miss.length() > size;
    }
    if (!best || attempt.cost < best->cost) best = std::move(attempt);
  }
  Attempt kept = std::move(best.value());
  const auto last_frames = static_cast<size_t>(2 * shrinking_time * setting_.fps);
  if (kept.is_stranded)
    kept.track = shrinking(std::move(kept.track),
                           old.size() - std::clamp<size_t>(last_frames, 1, old.size() - 1));
  return kept;
}

}  // namespace vatbake::sim
