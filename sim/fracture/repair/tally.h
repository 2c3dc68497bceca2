// Counts the repairs made, and reports each kind once.
#pragma once

#include <map>

#include "sim/core/notes.h"

namespace vatbake::sim {

enum class Fix {
  welded,
  degenerate,
  doubled,
  t_junction,
  non_manifold,
  flipped,
  inside_out,
  flat_cap,
  bent_cap,
  exposed_cap,
  sheet,
  opening,
  hollowed,
  too_thin_to_hollow,
};

using Tally = std::map<Fix, size_t>;

void add(Tally& tally, const Tally& more);
void report(const Tally& tally, Notes& notes);

}  // namespace vatbake::sim
