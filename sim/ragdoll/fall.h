// The node that hands a take over to physics, and back to a get-up.
#pragma once

#include "sim/fields/ground.h"
#include "sim/ragdoll/doll.h"

namespace vatbake::sim {

struct FallReport {
  std::vector<Segment> segments;
  double limit_error = 0;           // rad, the worst
  std::optional<double> rest_time;  // s
  std::string get_up;               // the clip chosen, if any
  double mismatch = 0;              // m, of its first pose from the doll's, on average
  double end_time = 0;              // s, when it is up
};

FallReport fall(const Ragdoll& node, const Ground& ground, const Scope& scope);

/// As `fall`, and says how it went.
NodeReport apply(const Ragdoll& node, const Surroundings& surroundings, const Scope& scope);

}  // namespace vatbake::sim
