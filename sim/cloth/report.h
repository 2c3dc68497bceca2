// What a simulation of cloth reports, for the log and for `verify`.
#pragma once

#include <optional>
#include <string>

namespace vatbake::sim {

/// Each figure is the worst in any frame of one clip.
struct ClothReport {
  std::string clip;
  double stretch = 0;      // that 99% of the visible edges stay under, as a share of their length
  double penetration = 0;  // m
  std::string entered;     // what the cloth is that far inside
  std::optional<double> seam;       // of a loop: its step there, as a share of its largest other
  std::optional<double> fit_error;  // m, from the skinned result to the simulation
  int substeps = 0;
  double stretch_bound = 0;      // more than these is a failed solve
  double penetration_bound = 0;  // m
};

}  // namespace vatbake::sim
