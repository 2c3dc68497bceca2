// Finds in a finished motion when pieces move off, part and land.
#pragma once

#include <optional>

#include "sim/scene/body.h"
#include "sim/scene/bond.h"
#include "sim/scene/motion.h"

namespace vatbake::sim {

/// The first frame in which it is not at rest.
[[nodiscard]] std::optional<size_t> first_move(const Motion& motion, size_t piece);

/// Where a point of the piece at rest is in that frame.
[[nodiscard]] Vec3 point_at(const Motion& motion, size_t piece, size_t frame, const Vec3& point);

/// Of a point of the piece, in m/s, from the frame before. Zero in the first frame.
[[nodiscard]] Vec3 velocity_at(const Motion& motion, size_t piece, size_t frame, const Vec3& point);

/// The first frame in which the bond's crack shows. `size` is the median piece's, in metres.
[[nodiscard]] std::optional<size_t> parting_frame(const Motion& motion, const Bond& bond,
                                                  double size);

/// A sudden stop of a piece that is in sight.
struct Landing {
  size_t frame = 0;
  size_t piece = 0;
  Vec3 jolt{0};  // m/s, the change in its velocity
};

/// Those of more than `least_jolt` m/s beyond what gravity does, in order of time.
[[nodiscard]] std::vector<Landing> landings_in(const Motion& motion, std::span<const Body> bodies,
                                               double ground_level, double gravity,
                                               double least_jolt);

}  // namespace vatbake::sim
