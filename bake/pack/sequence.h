// Numbered files, one mesh a frame.
#pragma once

#include "bake/job.h"

namespace vatbake::bake {

/// The files beside `path` whose names differ from its own only in their last number, in order. A
/// run of # may stand for that number. Fails if a number is missing between the first and the last.
[[nodiscard]] std::vector<io::Path> find_sequence(const io::Path& path);

/// All of one frame's meshes as one, unwelded. With `first`, fails unless it has that one's
/// topology.
[[nodiscard]] Mesh read_frame(const io::Path& path, const ImportSettings& settings,
                              const Mesh* first);

}  // namespace vatbake::bake
