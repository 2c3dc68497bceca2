// A bake's meshes as the models that go into files.
#pragma once

#include <map>

#include "bake/format/bake.h"
#include "io/gltf/compress.h"

namespace vatbake::bake {

/// By role in the manifest.
using ModelSet = std::map<std::string, Model>;

/// Safe as an asset's name and within any script. Several names may give the same one.
[[nodiscard]] std::string identifier(const std::string& name);

/// Of an entry of `Bake::lods`. Readers that know no LODs take any role that starts with "mesh" for
/// a whole one, and the first in order for the main one, so it is neither.
[[nodiscard]] std::string lod_role(size_t index);

/// What follows the bake's name in that of a mesh and its file.
[[nodiscard]] std::string mesh_suffix(const std::string& role);

/// Unreal takes UCX_MESH_00 as a convex collider of MESH, and Godot 4 a name that ends in
/// -convcolonly. Godot 3 would decompose those again, and takes -colonly as it is.
enum class HullNames { unreal, godot4, godot3 };

/// The rubble's mesh, and then a node for each hull.
[[nodiscard]] Model rubble_model(const Bake& bake, const std::string& name, HullNames names);

[[nodiscard]] Model main_model(const Bake& bake, const std::string& name);

/// All but the main one. A LOD has its materials' names but not their images, which that one has.
[[nodiscard]] ModelSet other_models(const Bake& bake, const std::string& name);

/// Both of those.
[[nodiscard]] ModelSet models_of(const Bake& bake, const std::string& name);

/// With only the materials that it uses, under names that engines leave alone.
[[nodiscard]] Model engine_model(Model model);

/// As `models_of`, with each as `engine_model` makes it.
[[nodiscard]] ModelSet engine_models(const Bake& bake, const std::string& name);

/// For each of a LOD's primitives, the one of the main mesh that has its material.
[[nodiscard]] std::vector<size_t> shared_primitives(const Lod& lod, const Bake& bake);

/// How `--compress` rounds the bake's meshes. The lookups stay exact.
[[nodiscard]] io::Quantization quantization_of(const Bake& bake);

/// The furthest that the rounding moves a vertex in any frame, in metres.
[[nodiscard]] double rounding_error(const Bake& bake, const io::Quantization& quantization);

/// Vertices that were meant to be one are made so first, or they might round apart.
[[nodiscard]] io::Bytes compressed_glb(Model model, const io::Quantization& quantization);

}  // namespace vatbake::bake
