// A Model as binary FBX. Blender rejects what Assimp writes, as it lacks the records' end marks.
#pragma once

#include "io/files/files.h"
#include "sim/scene/model.h"

namespace vatbake::io {

/// Y up, in centimetres, and the same bytes for the same model.
/// Clips are keyed at `fps`.
[[nodiscard]] Bytes encode_fbx(Model model, double fps = 30);

}  // namespace vatbake::io
