// The settings that each named feel stands for.
#include "sim/bones/settings.h"

namespace vatbake::sim {

Dynamics with_feel(Feel feel) {
  Dynamics node;
  switch (feel) {
    case Feel::none:
      break;
    case Feel::hair:  // soft, calm, and sags a little
      node = {.cone = {40 * degree, 80 * degree},
              .angular_spring = {{2.2, 1.2}, {0.5}},
              .damping = {2.5},
              .gravity_scale = {0.3}};
      break;
    case Feel::tail:  // held up by muscle, so it keeps its animated shape
      node = {.cone = {30 * degree, 80 * degree},
              .angular_spring = {{3, 2}, {0.45}},
              .gravity_scale = {0},
              .wind = {0.5}};
      break;
    case Feel::ear:  // firm at the skull, with a tip that flicks
      node = {.twist = {{-15 * degree, 15 * degree}},
              .cone = {45 * degree, 70 * degree},
              .angular_spring = {{7, 4}, {0.35}},
              .gravity_scale = {0},
              .wind = {0.8}};
      break;
    case Feel::chain:  // hangs by its weight alone
      node = {.cone = {140 * degree},
              .angular_spring = {{0.3}, {2}},
              .damping = {2},
              .wind = {0.2},
              .friction = 0.3};
      break;
    case Feel::armour:  // heavy plates that rattle and stop
      node = {.twist = {{-5 * degree, 5 * degree}},
              .cone = {50 * degree},
              .angular_spring = {{3.5}, {0.8}},
              .damping = {2},
              .gravity_scale = {0.5},
              .wind = {0.05}};
      break;
  }
  node.feel = feel;
  return node;
}

}  // namespace vatbake::sim
