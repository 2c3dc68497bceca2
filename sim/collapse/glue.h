// Starts the pieces as chunks, which fall as one and burst when they are hit.
#pragma once

#include "sim/collapse/force.h"

namespace vatbake::sim {

struct GlueSettings {
  size_t size = 1;              // pieces in a chunk; 1 is no glue
  double strength = 2;          // m/s; a faster impact breaks a chunk
  std::optional<double> until;  // s; then every freed chunk breaks
};

[[nodiscard]] Settings settings_of(GlueSettings& glue);
[[nodiscard]] std::unique_ptr<Force> make_force(const GlueSettings& glue, const Setup& setup,
                                                Notes& notes);

}  // namespace vatbake::sim
