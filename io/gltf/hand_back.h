// A glTF file or VRM with new clips, and all else as it was.
#pragma once

#include "io/import/import.h"

namespace vatbake::io {

/// The file as one glb, with the buffers and images that it refers to inside it.
[[nodiscard]] Bytes self_contained_glb(Import& import);

/// `glb` is from `self_contained_glb`, and `file` is what was read from it, at its own size and
/// axes. Each of `clips` replaces the one of its name, or is added. Gives nothing if a clip moves a
/// node that the file does not have.
[[nodiscard]] std::optional<Bytes> glb_with_clips(Bytes glb, const ModelFile& file,
                                                  std::span<const Clip> clips, bool drops_springs);

}  // namespace vatbake::io
