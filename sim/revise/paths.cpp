#include "sim/revise/paths.h"

#include <map>

#include "sim/core/assert.h"

namespace vatbake::sim {
namespace {

constexpr double least_rest = 0.15;  // s; a shorter touch is a knock
constexpr double resting_speed = 1;  // of the piece's radius, in a second, against what it lies on
constexpr double least_incline = 0.2;  // how far a contact's normal points up, if it bears weight

// Shares of the way from a piece's start to its end.
constexpr double latest_departure = 0.6;
constexpr double crowded_departure = 0.15;  // for one that never flies clear

}  // namespace

Placement repivoted(Placement placement, const Vec3& from, const Vec3& to) {
  placement.rotation.normalize();
  const Vec3 arm = to - from;
  placement.offset += Vec3f(rotate(placement.rotation, arm) * placement.scale - arm);
  return placement;
}

Box3 bounds_of(const Body& body, const Placement& placement) {
  Box3 box;
  for (const Polytope& hull : body.hulls) {
    for (const Vec3& vertex : hull.vertices)
      box.extendBy(place(vertex, body.mass.center, placement));
  }
  return box;
}

Paths::Paths(const Building& building, const Motion& motion, double ground_level)
    : building_(building),
      gauge_(building.bodies),
      fps_(motion.fps),
      ground_level_(ground_level),
      touching_(0.02 * typical_size(building.bodies)),
      withdrawn_(building.bodies.size(), motion.frames) {
  VATBAKE_ASSERT(motion.pivots.size() >= building.bodies.size());
  for (size_t i = 0; i < building.bodies.size(); ++i) {
    radii_.push_back(diameter_of(building.bodies[i]) / 2);
    PiecePath& track = tracks_.emplace_back();
    for (size_t frame = 0; frame < motion.frames; ++frame)
      track.push_back(
          repivoted(motion.at(i, frame), motion.pivots[i], building.bodies[i].mass.center));
  }
}

bool Paths::is_solid(size_t piece, size_t frame) const {
  return frame < withdrawn_[piece] && tracks_[piece][frame].scale > 0.9F &&
         !building_.substances[piece].is_soft;
}

void Paths::decide(size_t piece, PiecePath track) {
  VATBAKE_ASSERT(track.size() == tracks_[piece].size());
  withdrawn_[piece] = track.size();
  tracks_[piece] = std::move(track);
}

std::vector<Neighbour> Paths::near(size_t piece, const Placement& placement, size_t frame,
                                   double within) const {
  std::vector<Neighbour> found;
  if (building_.substances[piece].is_soft) return found;
  const Vec3 own = center(piece, placement);
  for (size_t other = 0; other < tracks_.size(); ++other) {
    const Placement& there = tracks_[other][frame];
    const double reach = radii_[piece] + radii_[other] + within;
    if (other == piece || (center(other, there) - own).length2() > reach * reach ||
        !is_solid(other, frame))
      continue;
    if (const std::optional<Gap> gap = gauge_.gap(piece, placement, other, there, within))
      found.push_back({other, *gap});
  }
  return found;
}

double Paths::overlap(size_t piece, const Placement& placement, size_t frame) const {
  double depth = 0;
  for (const Neighbour& neighbour : near(piece, placement, frame, 0))
    depth = std::max(depth, -neighbour.gap.distance);
  return depth;
}

size_t Paths::departure(size_t piece, size_t first_move) const {
  const PiecePath& track = tracks_[piece];
  const double whole = track.back().offset.length();
  std::optional<size_t> under_way;
  for (size_t frame = first_move; frame < track.size(); ++frame) {
    const double share = track[frame].offset.length() / whole;
    if (!under_way && share > crowded_departure) under_way = frame;
    if (share > latest_departure) break;
    if (near(piece, track[frame], frame, touching_).empty()) return frame;
  }
  return under_way.value_or(first_move);
}

std::vector<Dependent> Paths::dependents(size_t piece, size_t from) const {
  const PiecePath& track = tracks_[piece];
  const auto least_frames = static_cast<size_t>(std::ceil(least_rest * fps_));
  std::map<size_t, size_t> resting_for;  // frames, by piece
  std::map<size_t, size_t> since;
  for (size_t frame = std::max<size_t>(from, 1); frame < track.size(); ++frame) {
    std::map<size_t, size_t> still_resting;
    for (const auto& [other, gap] : near(piece, track[frame], frame, touching_)) {
      const Placement& now = tracks_[other][frame];
      const Vec3f slip = now.offset - tracks_[other][frame - 1].offset - track[frame].offset +
                         track[frame - 1].offset;
      if (now == Placement() || -gap.normal.y < least_incline ||
          slip.length() * fps_ > resting_speed * radii_[other] ||
          center(other, now).y + radii_[other] < ground_level_)
        continue;
      const size_t count = still_resting[other] = resting_for[other] + 1;
      if (count >= least_frames || frame + 1 == track.size())
        since.try_emplace(other, frame + 1 - count);
    }
    resting_for = std::move(still_resting);
  }
  std::vector<Dependent> found;
  for (const auto& [other, frame] : since) found.push_back({other, frame});
  return found;
}

}  // namespace vatbake::sim
