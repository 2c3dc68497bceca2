// Takes pieces away at a time, by name or by place, so that what they held up comes down.
#pragma once

#include "sim/collapse/force.h"

namespace vatbake::sim {

enum class Departure { crumble, vanish };

struct Removal {
  std::vector<std::string> names;
  std::optional<Vec3> position;  // m
  std::optional<Vec3> size;      // m, of a box
  std::optional<double> radius;  // m
  double time = 0;               // s
  Departure how = Departure::crumble;
};

struct RemovalSettings {
  std::vector<Removal> removals;
};

[[nodiscard]] Settings settings_of(Removal& removal);
[[nodiscard]] Settings settings_of(RemovalSettings& settings);
[[nodiscard]] std::unique_ptr<Force> make_force(const RemovalSettings& settings, const Setup& setup,
                                                Notes& notes);

}  // namespace vatbake::sim
