// The node that hands a take over to physics, and back to a get-up.
#pragma once

#include "sim/fields/ground.h"
#include "sim/ragdoll/ragdoll.h"

namespace vatbake::sim {

struct FallReport {
  std::vector<Segment> segments;
  double limit_error = 0;           // rad, the worst
  std::optional<double> rest_time;  // s
  std::string get_up;               // the clip chosen, if any
  double mismatch = 0;              // m; how far its first pose is from the ragdoll's, on average
  double end_time = 0;              // s, when the get-up clip ends
};

FallReport fall(const Ragdoll& node, const Ground& ground, const Scope& scope);

/// Runs `fall`, and turns its report into notes and guides.
NodeReport apply(const Ragdoll& node, const Surroundings& surroundings, const Scope& scope);

}  // namespace vatbake::sim
