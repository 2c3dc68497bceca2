// Asks whether a cap would change how the model looks, by sending rays from it to the sky.
#pragma once

#include "sim/fracture/repair/caps.h"

namespace vatbake::sim {

enum class Exposure {
  hidden,   // as a face removed to save triangles is
  exposed,  // it would be seen, where the model showed nothing
  covers,   // it would close a window or a doorway, or hide a surface that could be seen
};

/// `whole` is the whole model as it came. Nobody is taken to look up from below.
[[nodiscard]] Exposure exposure_of(const Cap& cap, const Shell& shell, const Rim& rim,
                                   const TriangleTree& whole, double model_size);

}  // namespace vatbake::sim
