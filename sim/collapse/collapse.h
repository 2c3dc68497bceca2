// The collapse loop: steps the pieces under whatever forces are set, and records where they go.
#pragma once

#include "sim/collapse/bowl.h"
#include "sim/collapse/damage.h"
#include "sim/collapse/outcome.h"

namespace vatbake::sim {

struct CollapseSettings {
  size_t frames = 120;
  double fps = 30;
  std::vector<std::string> pin;
  PhysicsSettings physics;
  FloorSettings floor;
  ForceSettings forces;
  std::vector<Damage> damage;

  template <class Kind>
  [[nodiscard]] Kind& force() {
    return std::get<Kind>(forces);
  }
  template <class Kind>
  [[nodiscard]] const Kind& force() const {
    return std::get<Kind>(forces);
  }
  /// The job's own, and then those of each stage.
  template <class Kind, class Item>
  [[nodiscard]] std::vector<Item> all(std::vector<Item> Kind::*list) const {
    std::vector<Item> items = force<Kind>().*list;
    for (const Damage& stage : damage)
      std::ranges::copy(std::get<Kind>(stage.blows).*list, std::back_inserter(items));
    return items;
  }
};

[[nodiscard]] Settings settings_of(CollapseSettings& collapse);

struct RunOptions {
  uint64_t seed = 1;
  bool records_events = false;
  /// Runs past the clip's end or stops short of it, when no piece in sight moves by more than this
  /// share of its size in a second.
  std::optional<double> calm_speed;
  bool waits_for_landing = false;  // and so runs on while a piece in sight is in the air

  /// Equal only for equal options.
  [[nodiscard]] std::string key() const;
};

/// Pivots are the centres of mass. The result does not depend on the number of threads.
[[nodiscard]] Outcome simulate(const Building& building, const CollapseSettings& settings,
                               const RunOptions& options, Notes& notes, const Progress& progress);

}  // namespace vatbake::sim
