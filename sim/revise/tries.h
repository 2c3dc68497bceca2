// Finds a new path for one piece: flies it several times, and keeps the flight that does best.
#pragma once

#include "sim/revise/revise.h"
#include "sim/revise/throws.h"

namespace vatbake::sim {

/// How deep a piece gets in others, in metres.
struct Overlaps {
  double worst = 0;
  double at_end = 0;
};

/// What is to happen to one piece.
struct Change {
  size_t first_move = 1;  // frames of its old path
  size_t departure = 1;
  bool is_nudged = false;
  bool hides = false;
  size_t delay = 0;  // frames
  std::optional<Vec3> land_at;
  bool leaves_regions = false;
  Overlaps overlaps;  // of its old path, which the new one is not to exceed
};

struct Attempt {
  PiecePath track;
  double cost = 0;           // 0 for one with nothing wrong
  bool is_stranded = false;  // it could not land in time, and shrinks away
  bool has_missed = false;
};

class Tries {
 public:
  Tries(const Outcome& take, const Revising& revising, std::span<const KeepOut> regions,
        const Paths& paths);

  [[nodiscard]] Attempt best(size_t piece, const Change& change);

  [[nodiscard]] Overlaps overlaps_of(size_t piece, const PiecePath& track, size_t from) const;
  /// Whether it is debris, and in a keep-out region as some clip ends.
  [[nodiscard]] bool trespasses(const Body& body, const PiecePath& track) const;

 private:
  [[nodiscard]] RunUp run_up(size_t piece, const Change& change) const;
  [[nodiscard]] std::vector<Vec3> exits(size_t piece) const;
  [[nodiscard]] ThrowAim aim_at(size_t piece, const Vec3& point, size_t departure) const;
  [[nodiscard]] Attempt judged(size_t piece, const Change& change, PiecePath track) const;
  [[nodiscard]] PiecePath shrinking(PiecePath track, size_t from) const;

  const Revising& revising_;
  std::span<const KeepOut> regions_;
  const Paths& paths_;
  double gravity_;       // m/s²
  double ground_level_;  // m
  ReplayWorld setting_;
  Replay replay_;
};

}  // namespace vatbake::sim
