// An FBX file with new clips, and all else as it was.
#pragma once

#include "io/files/files.h"
#include "io/import/model_file.h"
#include "io/import/sidecars.h"

namespace vatbake::io {

/// The file with the images that it names embedded, so that it can lie in any folder. The result is
/// binary. Gives nothing for a file whose clock is not the usual one.
[[nodiscard]] std::optional<Bytes> self_contained_fbx(std::string_view bytes,
                                                      const Sidecars& sidecars);

/// `file` is what was read from `bytes`, at its own size and axes. Each of `clips` replaces the
/// take of its name, or is added, and what it changes is keyed at `fps`.
/// `bytes` come from `self_contained_fbx`.
[[nodiscard]] Bytes fbx_with_clips(std::string_view bytes, const ModelFile& file,
                                   std::span<const Clip> clips, double fps);

}  // namespace vatbake::io
