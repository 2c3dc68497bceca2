// Everything that an engine needs to play a bake, with the values filled in.
#pragma once

#include "bake/export/kits/meshes.h"
#include "sim/core/notes.h"

namespace vatbake::bake {

enum class Engine { unreal, unity, godot, three };

using FileSet = std::map<std::string, io::Bytes>;

[[nodiscard]] inline bool takes_fbx(Engine engine) {
  return engine == Engine::unreal || engine == Engine::unity;
}

/// By path from the bake's folder. `encoded` holds the bake's own files, by role. `id` is an
/// identifier, and names its folder and assets in the kit.
[[nodiscard]] FileSet kit_files(Engine engine, const Bake& bake, const std::string& name,
                                const std::string& id, const FileSet& encoded);

/// Of maps that read a UV set which one of these kits cannot.
void warn_of_lost_maps(const Bake& bake, std::span<const Engine> engines, Notes& notes);

}  // namespace vatbake::bake
