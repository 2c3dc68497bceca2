// Where rods touch colliders and each other.
#pragma once

#include "sim/bones/reading.h"
#include "sim/pose/report.h"

namespace vatbake::sim {

/// How one spot of a rod lies to the other half of its pair.
struct RodTouch {
  double gap = 0;    // m; negative in an overlap
  double share = 0;  // of the way along the rod
  Vec3 point{0};     // on the rod's axis
  Vec3 normal{0};    // the way in which the gap grows
};

/// A spot that is near enough to touch in this step.
struct RodContact {
  size_t pair = 0;
  Spot spot = Spot::end;
  RodTouch start;    // as the step starts
  RodTouch end;      // at the end of the step that was last tried
  double least = 0;  // m; the gap to keep. Below 0 if the chain is too short to get clear
  double reach = 0;  // m, along the chain from its root
  RowState state;
  std::array<RowState, 2> friction;
};

/// Names the two halves of a pair, for a report.
[[nodiscard]] Incident incident_at(const Pair& pair, const Couplings& couplings,
                                   std::span<const Link> links, double time);

class ContactReader {
 public:
  ContactReader(const Couplings& couplings, const ChainPose& chain)
      : couplings_(couplings), chain_(chain) {}

  /// Adds the pair's spots that are within `margin` metres. Returns the least gap of any spot.
  double find(size_t pair, double margin, std::vector<RodContact>& contacts) const;

  /// How the contact lies now.
  [[nodiscard]] RodTouch touch(const RodContact& contact) const;

  /// Of how far the contact's point moves along a direction, against the other rod if there is one.
  [[nodiscard]] Gradient gradient(const RodContact& contact, const Vec3& way) const;

  /// The pair of each spot that overlaps, and its depth in metres. Nobody can move a fitted shape,
  /// so what no chain could avoid there does not count.
  [[nodiscard]] std::vector<std::pair<size_t, double>> depths() const;

  /// How deep each spot is, and 0 for one that is clear.
  [[nodiscard]] std::array<double, 3> overlaps(size_t pair) const;

  /// The gap that the rod would have at its chain's root.
  [[nodiscard]] double root_gap(size_t pair) const;

 private:
  struct Placed;

  [[nodiscard]] Placed placed(size_t pair) const;

  const Couplings& couplings_;
  const ChainPose& chain_;
};

}  // namespace vatbake::sim
