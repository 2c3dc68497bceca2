#include "bake/collapse_job.h"

#include <algorithm>

#include "bake/settings/codecs.h"
#include "sim/scene/limits.h"

namespace vatbake::bake {
namespace {

using namespace codec;

Settings key_settings(sim::BoxKey& key) {
  return {
      {"time", "", key.time, number(0, an_hour, seconds), "When the box is here."},
      {"position", "", key.position, vec3(-far, far, metres), "Of its centre."},
      {"size", "", key.size, vec3(0, far, metres), "From face to face."},
      {"rotation", "", key.rotation, vec3(-36000, 36000, degrees), "About X, then Y, then Z."},
  };
}

Settings box_settings(sim::SweepBox& box) {
  const auto in_order = [](const std::vector<sim::BoxKey>& keys) {
    return std::ranges::is_sorted(keys, {}, &sim::BoxKey::time);
  };
  return {{"keys", "", box.keys,
           such_that(list_of(table_of(key_settings)), "in order of time", in_order),
           "Where the box is, and when."}};
}

Settings clip_settings(CollapseJob& job) {
  return {
      {"frames", "--frames", job.frames, whole<size_t>(2, frame_limit.most),
       "The length of the clip."},
      {"fps", "--fps", job.fps, number(1, 1000), "Frames a second."},
  };
}

Settings sweep_settings(SweepSettings& sweep) {
  const auto has_keys = [](const sim::SweepBox& box) { return !box.keys.empty(); };
  return {
      {"sweep.direction", "--sweep", sweep.direction,
       choice<sim::SweepDirection>({"down", "up", "+x", "-x", "+z", "-z", "all", "none"}),
       "The way a box crosses the model, freeing each piece as it reaches its centre of mass. With "
       "all, everything is freed at once, and with none, only by other means."},
      {"sweep.start", "", sweep.start, number(0, an_hour, seconds), "When that box sets out."},
      {"sweep.duration", "", sweep.duration, or_auto(number(0, an_hour, seconds)),
       "How long it takes; by default half the clip. Longer makes the building peel, and shorter "
       "makes it drop."},
      {"sweep.pin", "--pin", sweep.pin, patterns(), "Pieces that never move."},
      Setting("sweep.box", "", sweep.boxes,
              list_of(such_that(table_of(box_settings), "with at least one key", has_keys)),
              "Keyed boxes, which replace the one above. A box appears at its first key and stays "
              "at its last. A key has a time in "
              "seconds, a position and a size in metres, and a rotation in degrees about X, then "
              "Y, then Z.")
          .shown_as(
              "[[sweep.box]]\nkeys = [\n  {time = 0, position = [-6, 2, 0], size = [4, 8, 8]},\n"
              "  {time = 2, position = [6, 2, 0], size = [4, 8, 8], rotation = [0, 0, 20]},\n]"),
  };
}

Settings kick_settings(sim::KickSettings& kick) {
  return {
      {"kick.strength", "--kick", kick.strength, number(0, 100),
       "Scales the outward push and the spin that a freed piece gets. 0 is none."},
      {"kick.spin", "", kick.spin, number(0, 100), "Scales the spin alone."},
      {"kick.duration", "", kick.duration, or_auto(number(0, 10, seconds)),
       "The push is spread over this long; by default 0.6 s for a building 6 m thick. A short one "
       "is spent on the first piece in its way."},
  };
}

Settings physics_settings(sim::PhysicsSettings& physics) {
  return {
      {"physics.gravity_scale", "--gravity-scale", physics.gravity_scale, number(0, 100),
       "Times Earth's gravity. Less makes things look bigger."},
      {"physics.friction", "", physics.friction, number(0, 10),
       "The coefficient between two pieces. More makes steeper heaps."},
      {"physics.bounce", "", physics.bounce, number(0, 1),
       "The share of an impact's speed that comes back."},
      {"physics.linear_damping", "", physics.linear_damping, number(0, 1),
       "The share of its speed that a piece loses in a second."},
      {"physics.angular_damping", "", physics.angular_damping, number(0, 1),
       "The share of its spin that a piece loses in a second."},
      {"physics.max_spin", "", physics.max_spin, number(1, 36000, {"degrees a second", degree}),
       "Faster turns strobe between frames."},
      {"physics.substeps", "", physics.substeps, or_auto(whole<int>(1, 2000)),
       "Steps a frame; by default to suit the pieces' size and the fall. More lessens overlap."},
      {"physics.iterations", "", physics.iterations, or_auto(whole<int>(1, 1000)),
       "The most that the solver takes in each step; by default 10, and up to 30 for few pieces. "
       "More firms up deep piles."},
  };
}

Settings collision_settings(sim::CollisionSettings& collision) {
  return {
      {"collision.tolerance", "", collision.tolerance, or_auto(number(1e-5, far, metres)),
       "How far a concave piece's hulls may stand off from it. By default 6% of the median piece's "
       "size."},
      {"collision.max_hulls", "", collision.max_hulls, whole<size_t>(1, 1024),
       "For one piece. 1 makes every piece collide as if it were convex, which is quickest."},
  };
}

Settings floor_settings(CollapseJob& job) {
  return {
      {"floor.kind", "--floor", job.floor, choice<FloorKind>({"bowl", "ground", "none"}),
       "Debris falls through the ground into a hidden bowl, lands on the ground, or falls for "
       "ever."},
      {"floor.ground_level", "--ground-level", job.ground_level, or_auto(number(-far, far, metres)),
       "By default the model's lowest point. Raise it for a building with foundations."},
      {"floor.friction", "", job.physics.floor_friction, number(0, 10),
       "The coefficient between a piece and the floor."},
      {"bowl.radius", "", job.bowl.radius, or_auto(number(1e-3, far, metres)),
       "At the rim. The wall goes on above it, so nothing can escape."},
      {"bowl.depth", "", job.bowl.depth, or_auto(number(0, far, metres)),
       "From the rim to the bottom."},
      {"bowl.drop", "", job.bowl.drop, or_auto(number(0, far, metres)),
       "From the ground level to the rim. By default enough to keep the pile out of sight."},
      {"bowl.center", "", job.bowl.center, or_auto(vec2(-far, far, metres)),
       "Its x and z. By default the model's."},
  };
}

}  // namespace

Settings collapse_settings(CollapseJob& job) {
  return joined({job_settings(job, "The folder for the bake."), clip_settings(job),
                 piece_settings(job.pieces), sweep_settings(job.sweep), kick_settings(job.kick),
                 physics_settings(job.physics), collision_settings(job.collision),
                 floor_settings(job), control_settings(job), output_settings(job.files, job.pack)});
}

}  // namespace vatbake::bake
