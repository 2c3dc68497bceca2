// Changing the records of a file that was read, and writing them again.
#pragma once

#include "io/fbx/read/scene.h"
#include "io/import/sidecars.h"

namespace vatbake::io::fbx {

/// Whether our header suits its clock, and there are ids left for new objects.
[[nodiscard]] bool can_resave(const Scene& scene);

[[nodiscard]] Id first_free_id(const Scene& scene);

/// The element's record, to be changed.
[[nodiscard]] Record& record_of(const Element& element, Scene& scene);

/// Gives each texture the image that it only names, if that can be found.
void embed_images(Scene& scene, const Sidecars& sidecars);

/// As a binary file.
[[nodiscard]] Bytes resaved(Scene scene);

}  // namespace vatbake::io::fbx
