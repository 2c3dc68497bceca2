// FBX's materials, in glTF's terms.
#pragma once

#include "io/fbx/read/scene.h"
#include "io/import/import.h"

namespace vatbake::io::fbx {

/// Adds its images to the palette. `geometry` is one that uses it, and names the UV sets.
[[nodiscard]] Material read_material(const Element& source, const Element& geometry,
                                     const Scene& scene, Import& import, Palette& palette);

/// The bytes of the image that a texture embeds, or none.
[[nodiscard]] std::string_view embedded_file(const Element& texture, const Scene& scene);

/// The bytes of the image that a texture names, or none.
[[nodiscard]] Bytes named_file(const Element& texture, const Sidecars& sidecars);

}  // namespace vatbake::io::fbx
