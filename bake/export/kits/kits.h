// Everything that an engine needs to play a bake, with the values filled in.
#pragma once

#include "bake/format/bake.h"

namespace vatbake::bake {

enum class Engine { unreal, unity, godot, three };

using FileSet = std::map<std::string, io::Bytes>;

[[nodiscard]] inline bool takes_fbx(Engine engine) {
  return engine == Engine::unreal || engine == Engine::unity;
}

/// The bake's mesh as FBX, with names that engines leave alone.
[[nodiscard]] io::Bytes engine_fbx(const Mesh& mesh, const Palette& palette,
                                   const std::string& name, bool is_in_kit);

/// Unreal takes UCX_MESH_00 as a convex collider of MESH, and Godot 4 a name that ends in
/// -convcolonly. Godot 3 would decompose those again, and takes -colonly as it is.
enum class HullNames { unreal, godot4, godot3 };

/// The rubble's mesh, and then a node for each hull.
[[nodiscard]] Model rubble_model(const Bake& bake, const std::string& name, HullNames names);
[[nodiscard]] io::Bytes rubble_fbx(const Bake& bake, const std::string& name, bool is_in_kit);

/// Safe as an asset's name and within any script. Several names may give the same one.
[[nodiscard]] std::string identifier(const std::string& name);

/// By path from the bake's folder. `encoded` holds the bake's own files, by role. `id` is an
/// identifier, and names its folder and assets in the kit.
[[nodiscard]] FileSet kit_files(Engine engine, const Bake& bake, const std::string& name,
                                const std::string& id, const FileSet& encoded);

}  // namespace vatbake::bake
