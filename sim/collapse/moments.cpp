#include "sim/collapse/moments.h"

namespace vatbake::sim {

std::optional<size_t> first_move(const Motion& motion, size_t piece) {
  for (size_t frame = 0; frame < motion.frames; ++frame) {
    if (motion.at(piece, frame) != Placement()) return frame;
  }
  return std::nullopt;
}

Vec3 point_at(const Motion& motion, size_t piece, size_t frame, const Vec3& point) {
  return place(point, motion.pivots[piece], motion.at(piece, frame));
}

Vec3 velocity_at(const Motion& motion, size_t piece, size_t frame, const Vec3& point) {
  if (frame == 0) return Vec3(0);
  return (point_at(motion, piece, frame, point) - point_at(motion, piece, frame - 1, point)) *
         motion.fps;
}

std::optional<size_t> parting_frame(const Motion& motion, const Bond& bond, double size) {
  constexpr double parted = 0.015;  // of the size
  const auto [a, b] = bond.pieces;
  for (size_t frame = 1; frame < motion.frames; ++frame) {
    const Vec3 apart =
        point_at(motion, a, frame, bond.center) - point_at(motion, b, frame, bond.center);
    const double turn = angle_between(motion.at(a, frame).rotation, motion.at(b, frame).rotation);
    if (apart.length() + turn * std::sqrt(bond.area) / 2 >= parted * size) return frame;
  }
  return std::nullopt;
}

std::vector<Landing> landings_in(const Motion& motion, std::span<const Body> bodies,
                                 double ground_level, double gravity, double least_jolt) {
  std::vector<Landing> landings;
  for (size_t frame = 1; frame + 1 < motion.frames; ++frame) {
    for (size_t i = 0; i < bodies.size(); ++i) {
      if (motion.at(i, frame) == motion.at(i, frame - 1) || motion.at(i, frame).scale <= 0.7)
        continue;
      const Vec3& center = bodies[i].mass.center;
      const Vec3 before = velocity_at(motion, i, frame, center);
      const Vec3 jolt = velocity_at(motion, i, frame + 1, center) - before;
      if (point_at(motion, i, frame, center).y > ground_level &&
          jolt.length() > least_jolt + gravity / motion.fps && jolt.dot(before) < 0)
        landings.push_back({frame, i, jolt});
    }
  }
  return landings;
}

}  // namespace vatbake::sim
