// A take as a clip, with a key in every frame for whatever moves.
#pragma once

#include "io/fbx/read/nodes.h"
#include "io/import/import.h"

namespace vatbake::io::fbx {

/// `model` has its nodes, meshes and skins already. A mesh is scaled to nothing while it is hidden.
[[nodiscard]] Clip read_clip(const Take& take, std::span<const SourceNode> nodes,
                             const Model& model, SampleBudget& budget, Import& import);

}  // namespace vatbake::io::fbx
