// The path of every piece of a take, and what each touches on its way.
#pragma once

#include "sim/collapse/building.h"
#include "sim/rigid/gauge.h"

namespace vatbake::sim {

/// One placement for each frame, about the piece's centre of mass.
using PiecePath = std::vector<Placement>;

/// The same move, about `to` in place of `from`. Rest stays exactly rest.
[[nodiscard]] Placement repivoted(Placement placement, const Vec3& from, const Vec3& to);

[[nodiscard]] Box3 bounds_of(const Body& body, const Placement& placement);

struct Neighbour {
  size_t piece = 0;
  Gap gap;
};

/// A piece that lies on another from that frame on.
struct Dependent {
  size_t piece = 0;
  size_t frame = 0;
};

class Paths {
 public:
  /// The pieces are the first columns of the motion.
  Paths(const Building& building, const Motion& motion, double ground_level);

  [[nodiscard]] const PiecePath& track(size_t piece) const { return tracks_[piece]; }
  [[nodiscard]] double radius(size_t piece) const { return radii_[piece]; }
  [[nodiscard]] Vec3 center(size_t piece, const Placement& placement) const {
    return building_.bodies[piece].mass.center + Vec3(placement.offset);
  }
  /// Whether other pieces can meet it in that frame.
  [[nodiscard]] bool is_solid(size_t piece, size_t frame) const;

  /// Its path from that frame on is yet to be decided, so nothing meets it there.
  void withdraw(size_t piece, size_t frame) {
    withdrawn_[piece] = std::min(withdrawn_[piece], frame);
  }
  void decide(size_t piece, PiecePath track);

  /// What it would be within so many metres of, if it were there in that frame.
  [[nodiscard]] std::vector<Neighbour> near(size_t piece, const Placement& placement, size_t frame,
                                            double within) const;
  /// How deep it would be in another piece, in metres.
  [[nodiscard]] double overlap(size_t piece, const Placement& placement, size_t frame) const;

  /// The frame from which it can be given another path: if it can be, one in which it flies clear.
  [[nodiscard]] size_t departure(size_t piece, size_t first_move) const;
  /// The debris in sight that rests on it, at or after that frame.
  [[nodiscard]] std::vector<Dependent> dependents(size_t piece, size_t from) const;

 private:
  const Building& building_;
  Gauge gauge_;
  double fps_;
  double ground_level_;  // m
  double touching_;      // m
  std::vector<PiecePath> tracks_;
  std::vector<double> radii_;      // m
  std::vector<size_t> withdrawn_;  // from this frame on
};

}  // namespace vatbake::sim
