// A Model as binary FBX. Blender rejects what Assimp writes, as it lacks the records' end marks.
#pragma once

#include "io/files/files.h"
#include "sim/scene/model.h"

namespace vatbake::io {

/// An engine's shader takes vertex colours as they are stored. An editor takes them for sRGB, and
/// Blender has its own meaning for a map's tiling and alpha.
enum class FbxReader { engine, editor };

/// Y up, in centimetres, and the same bytes for the same model.
/// Clips are keyed at `fps`.
[[nodiscard]] Bytes encode_fbx(Model model, FbxReader reader = FbxReader::engine, double fps = 30);

}  // namespace vatbake::io
