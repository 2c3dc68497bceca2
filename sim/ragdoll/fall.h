// The node that hands a take over to physics, and back to a get-up.
#pragma once

#include "sim/pose/ground.h"
#include "sim/ragdoll/doll.h"

namespace vatbake::sim {

struct FallReport {
  std::vector<DollPart> parts;
  double limit_error = 0;           // rad, the worst
  std::optional<double> rest_time;  // s
  std::string get_up;               // the clip chosen, if any
  double mismatch = 0;              // m, of its first pose from the doll's, on average
  double end_time = 0;              // s, when it is up
};

FallReport apply(const Ragdoll& node, const Ground& ground, const Scope& scope);

}  // namespace vatbake::sim
