#include "sim/scene/motion.h"

#include "sim/core/assert.h"

namespace vatbake {

void add_columns(Motion& motion, const Motion& more) {
  VATBAKE_ASSERT(motion.stretches.empty() && more.stretches.empty());
  if (more.pivots.empty()) return;
  std::vector<Placement> placements;
  placements.reserve(motion.frames * (motion.pivots.size() + more.pivots.size()));
  for (size_t frame = 0; frame < motion.frames; ++frame) {
    for (size_t i = 0; i < motion.pivots.size(); ++i) placements.push_back(motion.at(i, frame));
    for (size_t i = 0; i < more.pivots.size(); ++i)
      placements.push_back(more.at(i, std::min(frame, more.frames - 1)));
  }
  motion.placements = std::move(placements);
  motion.pivots.insert(motion.pivots.end(), more.pivots.begin(), more.pivots.end());
}

}  // namespace vatbake
