// Position-based dynamics (Müller and others, 2007). In a step of h, a ball at x with velocity v
// goes to
//
//   x' = x + (v + g h) h
//
// A surface that it is then d deep in moves it d along the normal, and takes back up to μ d of how
// far it has slid along that surface. So a ball on a gentle slope stays exactly where it is.
#include "sim/chips/flight.h"

#include "sim/core/parallel.h"
#include "sim/geometry/box_tree.h"
#include "sim/geometry/transform.h"

namespace vatbake::sim {
namespace {

constexpr int steps_a_frame = 4;
constexpr double chip_friction = 0.8;
constexpr double chip_bounce = 0.25;
constexpr double spin_kept = 0.6;  // in each step that it touches something
constexpr double growing_frames = 3;

struct Ball {
  Vec3 center{0};
  Vec3 velocity{0};
  Quat turn;
  Vec3 spin{0};
};

struct Obstacle {
  const Body* body;
  const Motion* motion;
  size_t column;

  [[nodiscard]] Transform at(double frame) const {
    const Placement now = placement_at(*motion, column, frame);
    const Vec3& pivot = motion->pivots[column];
    return {pivot + Vec3(now.offset) - rotate(now.rotation, pivot), now.rotation};
  }
};

const Plane& nearest_face(const Polytope& hull, const Vec3& point) {
  return std::ranges::max_element(
             hull.faces, {}, [&](const Polytope::Face& face) { return face.plane.distance(point); })
      ->plane;
}

class BallStep {
 public:
  BallStep(const Ball& ball, double radius, double gravity, double seconds)
      : ball_(ball),
        radius_(radius),
        seconds_(seconds),
        least_bounce_(4 * gravity * seconds * seconds),
        next_(ball.center + (ball.velocity - Vec3(0, gravity * seconds, 0)) * seconds) {}

  void meet(const Ground& ground) {
    const Vec3 normal = ground.gradient(next_).normalized();
    touch(normal, radius_ - ground.height_above(next_) * normal.y, Vec3(0));
  }

  void meet(const Body& body, const Transform& before, const Transform& after) {
    const Vec3 from = rotate(~before.turn, ball_.center - before.move);
    for (const Polytope& hull : body.hulls) {
      const Vec3 to = rotate(~after.turn, next_ - after.move);
      const auto is_clear = [&](const Polytope::Face& face) {
        return face.plane.distance(to) >= radius_;
      };
      if (std::ranges::any_of(hull.faces, is_clear)) continue;
      // A chip starts within its piece, and passes out through whatever it is in.
      const Plane& entered = nearest_face(hull, from);
      if (entered.distance(from) > 0.5 * radius_)
        touch(rotate(after.turn, entered.normal), radius_ - entered.distance(to),
              after(from) - ball_.center);
    }
  }

  [[nodiscard]] Ball result() const {
    const Vec3 spin = touches_ ? ball_.spin * spin_kept : ball_.spin;
    return {next_, (next_ - ball_.center + rebound_) / seconds_,
            (from_turn_vector(spin * seconds_) * ball_.turn).normalized(), spin};
  }

 private:
  /// `carried` is how far the surface moves in this step.
  void touch(const Vec3& normal, double depth, const Vec3& carried) {
    if (depth <= 0) return;
    const Vec3 moved = next_ - ball_.center - carried;
    const Vec3 slid = moved - normal * normal.dot(moved);
    next_ += normal * depth - slid.normalized() * std::min(slid.length(), chip_friction * depth);
    if (depth > least_bounce_) rebound_ = normal * (chip_bounce * depth);
    touches_ = true;
  }

  const Ball& ball_;
  double radius_;
  double seconds_;
  double least_bounce_;  // m, of depth
  Vec3 next_;
  Vec3 rebound_{0};
  bool touches_ = false;
};

Ball as_launched(const Launch& launch, const Obstacle& piece, double fps) {
  const auto frame = static_cast<double>(launch.frame);
  const Transform now = piece.at(frame);
  const Vec3 carried = (piece.at(frame + 1)(launch.center) - now(launch.center)) * fps;
  return {now(launch.center), carried + rotate(now.turn, launch.velocity), now.turn, launch.spin};
}

/// From `frame` to the next. `near` has the obstacles' boxes over that time.
Ball after_frame(Ball ball, double radius, double frame, std::span<const Obstacle> obstacles,
                 const BoxTree& near, const ChipWorld& world) {
  const double seconds = 1 / (world.motion.fps * steps_a_frame);
  for (int i = 0; i < steps_a_frame; ++i) {
    BallStep step(ball, radius, world.gravity, seconds);
    const double start = frame + static_cast<double>(i) / steps_a_frame;
    near.search(grown(ball.center, radius + ball.velocity.length() * seconds), [&](uint32_t k) {
      step.meet(*obstacles[k].body, obstacles[k].at(start),
                obstacles[k].at(start + 1.0 / steps_a_frame));
    });
    if (world.ground) step.meet(*world.ground);
    ball = step.result();
  }
  return ball;
}

}  // namespace

Motion fly(std::span<const Launch> launches, const ChipWorld& world) {
  std::vector<Obstacle> obstacles;
  for (size_t i = 0; i < world.bodies.size(); ++i)
    obstacles.push_back({&world.bodies[i], &world.motion, i});
  for (const MovingCollider& collider : world.colliders)
    obstacles.push_back({&collider.body, &collider.motion, 0});
  std::vector<double> radii;
  for (const Obstacle& obstacle : obstacles) radii.push_back(diameter_of(*obstacle.body) / 2);

  Motion motion{world.motion.fps, world.motion.frames};
  for (const Launch& launch : launches) motion.pivots.push_back(launch.center);
  motion.placements.resize(motion.frames * launches.size());
  std::vector<Ball> balls(launches.size());
  for (size_t frame = 1; frame < motion.frames; ++frame) {
    const auto before = static_cast<double>(frame - 1);
    std::vector<Box3> boxes;
    for (size_t k = 0; k < obstacles.size(); ++k) {
      const Vec3& center = obstacles[k].body->mass.center;
      boxes.push_back(grown(bounds_of(std::array{obstacles[k].at(before)(center),
                                                 obstacles[k].at(before + 1)(center)}),
                            radii[k]));
      // What has crumbled away is in no chip's way.
      if (placement_at(*obstacles[k].motion, obstacles[k].column, before).scale < 0.7)
        boxes.back() = Box3(Vec3(0, std::numeric_limits<float>::lowest(), 0));
    }
    const BoxTree near(boxes);
    parallel_for(launches.size(), 16, [&](size_t i) {
      const Launch& launch = launches[i];
      if (frame <= launch.frame) {
        const Placement& riding = world.motion.at(launch.piece, frame);
        if (riding != Placement())
          motion.at(i, frame) = {
              place(launch.center, world.motion.pivots[launch.piece], riding) - launch.center,
              riding.scale, riding.rotation};
        return;
      }
      if (frame == launch.frame + 1)
        balls[i] = as_launched(launch, obstacles[launch.piece], motion.fps);
      balls[i] = after_frame(balls[i], launch.radius, before, obstacles, near, world);
      const double grown_by = eased(static_cast<double>(frame - launch.frame), growing_frames);
      motion.at(i, frame) = {balls[i].center - launch.center,
                             static_cast<float>(mix(1.0, launch.growth, grown_by)), balls[i].turn};
    });
  }
  return motion;
}

}  // namespace vatbake::sim
