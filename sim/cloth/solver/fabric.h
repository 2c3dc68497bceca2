// What cloth is made of, and the air that it moves in.
#pragma once

namespace vatbake::sim {

struct Fabric {
  double density = 0;         // kg/m²
  double stretch = 0;         // N/m, along the threads
  double shear = 0;           // N/m
  double bend = 0;            // N·m
  double max_stretch = 0.01;  // as a share of the length at rest, in any direction
  double friction = 0.3;
};

/// The three coefficients are those of a flat plate.
struct ClothAir {
  double density = 1.2;  // kg/m³
  double drag = 1.2;     // of air that meets the cloth square on
  double lift = 1.5;     // of air that meets it at a glance
  double friction =
      0.15;              // of air that runs along it, with the drag of folds too small to simulate
  double eddies = 0.15;  // their speed, as a share of the wind's
};

}  // namespace vatbake::sim
