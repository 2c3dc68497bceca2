// Materials as FBX's Phong ones, with their images embedded.
#pragma once

#include "io/fbx/document.h"
#include "sim/scene/material.h"

namespace vatbake::io::fbx {

/// FBX has a place for the base colour, normal and emissive maps only.
[[nodiscard]] std::vector<Id> add_materials(Document& document, const Palette& palette,
                                            bool is_for_blender);

}  // namespace vatbake::io::fbx
