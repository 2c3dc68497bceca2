// The points at which two shapes touch, or will within the step. Finding all of them at once,
// where Bullet adds one a step, is what lets steps be long.
#pragma once

#include <vector>

#include "sim/rigid/collision/separation.h"

namespace vatbake::sim {

/// In b's space.
struct Contact {
  btVector3 on_b;
  btVector3 normal;  // from b to a
  float gap = 0;
};

inline constexpr size_t most_contacts = 4;

/// Replaces `contacts` with up to four whose gap is at most `reach`.
void hull_contacts(const HullPair& pair, const Separation& separation, float reach,
                   std::vector<Contact>& contacts);
void ground_contacts(const Hull& hull, const btTransform& to_world, const Ground& ground,
                     float reach, std::vector<Contact>& contacts);

}  // namespace vatbake::sim
