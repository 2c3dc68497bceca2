#include "sim/structure/chunks.h"

#include <set>

#include "sim/core/assert.h"
#include "sim/core/random.h"

namespace vatbake::sim {

std::vector<std::vector<uint32_t>> chunks_of(std::span<const Body> bodies,
                                             const Neighbours& neighbours,
                                             std::vector<bool> is_taken, size_t size,
                                             uint64_t seed) {
  VATBAKE_ASSERT(neighbours.size() == bodies.size() && is_taken.size() == bodies.size());
  std::set<std::pair<uint64_t, uint32_t>> shuffled;
  for (uint32_t i = 0; i < bodies.size(); ++i) shuffled.emplace(Random(seed, i).bits(), i);
  std::vector<std::vector<uint32_t>> chunks;
  for (const auto& [order, first] : shuffled) {
    std::vector<uint32_t> members;
    for (std::set<std::pair<double, uint32_t>> nearest{{0, first}};
         !nearest.empty() && members.size() < size;) {
      const uint32_t piece = nearest.extract(nearest.begin()).value().second;
      if (is_taken[piece]) continue;
      is_taken[members.emplace_back(piece)] = true;
      for (const uint32_t other : neighbours[piece])
        nearest.emplace((bodies[other].mass.center - bodies[first].mass.center).length2(), other);
    }
    if (members.size() > 1) chunks.push_back(std::move(members));
  }
  return chunks;
}

}  // namespace vatbake::sim
