// Normals for morph targets that came without.
#pragma once

#include "sim/scene/mesh.h"

namespace vatbake::io {

/// Where a target changes no normal, each normal turns as the faces around its vertex do.
void add_missing_morph_normals(Mesh& mesh);

}  // namespace vatbake::io
