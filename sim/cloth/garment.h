// A model made ready for simulation: its cloth, the proxy that stands for that, and its body.
#pragma once

#include "sim/cloth/body/obstacles.h"
#include "sim/cloth/body/surface.h"
#include "sim/cloth/settings.h"
#include "sim/core/notes.h"

namespace vatbake::sim {

struct Garment {
  Model model;                // with the cloth subdivided, and without its paint
  std::vector<size_t> nodes;  // of the cloth
  MovingSurface visible;      // their meshes, one after another

  ClothSheet sheet;                   // the proxy, at rest
  std::vector<Movers> movers;         // of each of its points
  std::vector<double> max_distances;  // m from where those put it; empty if there is no limit
  double thickness = 0;               // m
  size_t anchor = 0;                  // the node that moves the pins most

  std::vector<Obstacle> body;
  bool stands_on_ground = false;  // the rest of the model reaches down to a height of 0
};

/// Fails if the model has no cloth, or if nothing pins it and the settings do not ask for that.
[[nodiscard]] Garment make_garment(Model model, const GarmentSettings& settings, Notes& notes);

}  // namespace vatbake::sim
