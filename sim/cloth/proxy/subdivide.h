// More triangles for a mesh that is too coarse to show folds.
#pragma once

#include "sim/scene/mesh.h"

namespace vatbake::sim {

/// Each triangle as four. The shape stays the same, and every attribute is carried over.
[[nodiscard]] Mesh subdivided(Mesh mesh);

}  // namespace vatbake::sim
