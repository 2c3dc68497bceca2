// Reads the animation, the forces and the colliders of a take, as the solver needs them.
#pragma once

#include "sim/bones/groups.h"

namespace vatbake::sim {

class Driver {
 public:
  Driver(const Dynamics& node, const Surroundings& surroundings, const Scope& scope);

  /// For every tick of the take.
  [[nodiscard]] Drives drives(const ChainGroup& group) const;

  [[nodiscard]] bool is_pinned() const { return node_.is_pinned || node_.pin_to; }

 private:
  const Dynamics& node_;
  const Scope& scope_;
  WindField wind_;
  std::vector<Vec3> forces_;
  std::vector<Vec3> pins_;
  std::optional<size_t> carrier_;  // of the simulation's space
};

/// Only the joints and the shapes, in the model's space, with every bone where it is now.
[[nodiscard]] Drive pose_of(const ChainGroup& group, const Take& take, size_t tick);

/// Whether a shape's carrier is yet to be moved by a chain that this group does not hang from.
[[nodiscard]] bool is_unfinished(const AttachedShape& attached, const ChainGroup& group,
                                 const Scope& scope);

}  // namespace vatbake::sim
