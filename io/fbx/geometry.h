// A mesh as an FBX geometry.
#pragma once

#include "io/fbx/document.h"
#include "sim/scene/mesh.h"

namespace vatbake::io::fbx {

/// The materials that the mesh uses, in the order in which its node must connect them.
[[nodiscard]] std::vector<uint32_t> material_slots(const Mesh& mesh);

/// Vertices keep their order.
Id add_geometry(Document& document, const std::string& name, const Mesh& mesh);

}  // namespace vatbake::io::fbx
