// What a node sees while it works on one take.
#pragma once

#include <map>

#include "sim/pose/take.h"
#include "sim/scene/signal.h"

namespace vatbake::sim {

struct Series {
  std::vector<Vec3> values;  // one a tick
  bool is_point = false;
};

using Parameters = std::map<std::string, Series>;

/// A collider may ride on a bone that is simulated later. The graph is then run again, and the
/// collider is taken from where the pass before left it.
struct Lookahead {
  std::vector<int> pending;  // for each bone, how often it is yet to be simulated in this pass
  const Take* last_pass = nullptr;
  bool was_needed = false;
};

/// A mirrored node is run a second time with `is_mirrored`, which changes what these give.
struct Scope {
  const Rig& rig;
  Take& take;
  const Parameters& parameters;
  uint64_t seed = 1;
  bool is_mirrored = false;
  std::vector<double> alpha;  // the node's, at each tick
  Lookahead* lookahead = nullptr;

  [[nodiscard]] size_t side(size_t bone) const { return is_mirrored ? twin_of(rig, bone) : bone; }
  [[nodiscard]] size_t bone(const std::string& name) const { return side(find_bone(rig, name)); }
  [[nodiscard]] std::vector<size_t> bones(std::span<const std::string> patterns) const;

  /// The signs that mirror a move along a bone's axes, and a turn about them, if this scope is
  /// mirrored. Otherwise they are all 1.
  [[nodiscard]] Vec3 move_signs(size_t bone) const {
    return is_mirrored ? twin_signs(rig, bone) : Vec3(1);
  }
  [[nodiscard]] Vec3 turn_signs(size_t bone) const {
    return is_mirrored ? -twin_signs(rig, bone) : Vec3(1);
  }

  /// A vector in the model's axes, mirrored if this scope is.
  [[nodiscard]] Vec3 reflected(const Vec3& v) const {
    return is_mirrored ? v - rig.left * (2 * rig.left.dot(v)) : v;
  }

  /// Each has one value a tick. A place is in the model's space.
  [[nodiscard]] Series series(const Signal& given) const;
  [[nodiscard]] std::vector<double> numbers(const Signal& signal) const;
  [[nodiscard]] std::vector<Vec3> vectors(const Signal& signal) const;
  [[nodiscard]] std::vector<Vec3> places(const Signal& signal) const;
};

}  // namespace vatbake::sim
