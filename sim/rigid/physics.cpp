#include "sim/rigid/physics.h"

#include "sim/settings/codecs.h"

namespace vatbake::sim {

Settings settings_of(PhysicsSettings& physics) {
  using namespace codec;
  return {
      {"physics.gravity_scale", physics.gravity_scale, number(0, 1e6),
       "Gravity, as a multiple of Earth's. Less makes things fall slowly, and so look bigger."},
      {"physics.friction", physics.friction, number(0, 10),
       "The coefficient of friction between two pieces. More makes steeper heaps."},
      {"floor.friction", physics.ground_friction, number(0, 10),
       "The coefficient of friction between a piece and the ground or the bowl. Less lets debris "
       "slide further."},
      {"physics.bounce", physics.bounce, number(0, 1),
       "The share of an impact's speed that comes back. More looks like rubber."},
      {"physics.linear_damping", physics.linear_damping, number(0, 1),
       "The share of its speed that a piece loses in a second. More looks like falling in water."},
      {"physics.angular_damping", physics.angular_damping, number(0, 1),
       "The share of its spin that a piece loses in a second. More calms the tumbling."},
      {"physics.max_spin", physics.max_spin, number(1, 36000, {"degrees a second", degree}),
       "The fastest that a piece may spin. Faster turns flicker between frames."},
      {"physics.quality", physics.quality, choice<Quality>({"draft", "normal", "high"}),
       "Trades speed against overlap, by setting the usual substeps and iterations. Each quality "
       "gives another take."},
      {"physics.substeps", physics.substeps, or_auto(whole<int>(1, 2000)),
       "Steps of physics in each frame; by default to suit the pieces' size and the fall. More "
       "lessens overlap, and takes longer."},
      {"physics.iterations", physics.iterations, or_auto(whole<int>(1, 1000)),
       "The most passes that the solver makes in a step; by default 10, and up to 30 for few "
       "pieces. More firms up deep piles."},
      {"physics.skip_hidden", physics.skips_hidden, boolean(),
       "Lets pieces that are wholly below the ground pass through each other, which is quicker."},
  };
}

double fall_seconds(const PhysicsSettings& physics, double height) {
  return height > 0 ? std::sqrt(2 * height / (physics.gravity_scale * earth_gravity)) : 0;
}

}  // namespace vatbake::sim
