// Whether Unreal would tear the mesh of its kit.
#pragma once

#include "bake/verify/verdict.h"

namespace vatbake::bake {

/// The triangles that would get a corner of another column, as Unreal builds this mesh.
[[nodiscard]] size_t torn_by_welding(const Mesh& mesh, size_t lookup_uv);

/// None if the bake has no Unreal kit, or its columns cannot tear.
[[nodiscard]] std::optional<Check> check_welding(const Manifest& manifest, const io::Path& folder);

}  // namespace vatbake::bake
