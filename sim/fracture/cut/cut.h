// The cut stage: closed shells to a chosen number of closed pieces.
#pragma once

#include "sim/core/notes.h"
#include "sim/fracture/patterns/pattern.h"

namespace vatbake::sim {

/// Gives `count` pieces in all, or warns why not. Each is named after the part that it has most of.
/// If the count is not `is_firm`, a model that is all metal or whole just comes apart.
[[nodiscard]] CutModel cut_model(const RepairedModel& model, size_t count, bool is_firm,
                                 PatternSettings settings, uint64_t seed, Notes& notes,
                                 const Progress& progress);

}  // namespace vatbake::sim
