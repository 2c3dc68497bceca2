#include "bake/export/native.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bake/export/kits/meshes.h"
#include "bake/export/neighbours.h"
#include "bake/format/digits.h"
#include "bake/format/hooks.h"
#include "io/fbx/writer.h"
#include "io/gltf/writer.h"
#include "sim/core/parallel.h"

namespace vatbake::bake {
namespace {

/// A bake's own files as they gather, by role.
struct Gathered {
  Manifest manifest;
  FileSet encoded;

  void add(const std::string& role, std::string file, io::Bytes bytes) {
    manifest.files[role] = std::move(file);
    encoded[role] = std::move(bytes);
  }
};

void add_glbs(const Bake& bake, const Destination& destination, Gathered& gathered) {
  Manifest& manifest = gathered.manifest;
  std::optional<io::Quantization> quantization;
  if (destination.settings.compresses) {
    quantization = quantization_of(bake);
    const double error = rounding_error(bake, *quantization);
    manifest.is_compressed = true;
    manifest.error = manifest.error.value_or(0) + error;
    manifest.bounds = grown(manifest.bounds, error);
  }
  // A copy of a large mesh would set the bake's peak of memory.
  const std::string& name = destination.name;
  gathered.add("mesh", name + ".glb",
               quantization ? compressed_glb(main_model(bake, name), *quantization)
                            : io::encode_glb(name, bake.mesh, bake.palette));
  for (auto& [role, model] : other_models(bake, name)) {
    const std::string file = model.nodes[0].name + ".glb";
    gathered.add(
        role, file,
        quantization ? compressed_glb(std::move(model), *quantization) : io::encode_glb(model));
  }
  for (const Lod& lod : bake.lods) {
    manifest.lods.push_back({lod_role(manifest.lods.size()), lod.mesh.triangles.size(),
                             lod.distance, shared_primitives(lod, bake)});
  }
}

void add_fbxs(const Bake& bake, const Destination& destination, Gathered& gathered) {
  const bool has_kit = std::ranges::any_of(destination.settings.engines, takes_fbx);
  for (auto& [role, model] : engine_models(bake, destination.name)) {
    gathered.add(role == "mesh" ? "fbx" : role + "_fbx",
                 destination.name + mesh_suffix(role) + ".fbx",
                 io::encode_fbx(model, has_kit ? io::FbxReader::engine : io::FbxReader::editor));
  }
}

}  // namespace

std::map<std::string, std::string> file_names(const Destination& destination, Precision precision) {
  const std::string& name = destination.name;
  std::map<std::string, std::string> names{{"mesh", name + ".glb"}};
  for (const TextureRole& role : texture_roles) {
    if (!role.is_optional) names[role.name] = texture_file_name(name, role, precision);
  }
  if (destination.settings.fbx || std::ranges::any_of(destination.settings.engines, takes_fbx))
    names["fbx"] = name + ".fbx";
  return names;
}

std::vector<io::OutputFile> native_files(const Bake& bake, const nlohmann::ordered_json& settings,
                                         const Destination& destination) {
  Gathered gathered{bake.manifest};
  auto& [manifest, encoded] = gathered;
  const Precision precision = manifest.precision.value();
  manifest.budget = destination.settings.budget;
  std::array<io::Bytes, texture_roles.size()> textures;
  parallel_for(1 + textures.size(), 1, [&](size_t task) {
    if (task == 0) return add_glbs(bake, destination, gathered);
    const TextureRole& role = texture_roles[task - 1];
    if (!(bake.*role.texture).texels.empty()) textures[task - 1] = encode_texture(bake, role);
  });
  if (file_names(destination, precision).contains("fbx")) add_fbxs(bake, destination, gathered);
  for (size_t i = 0; i < textures.size(); ++i) {
    if (!textures[i].empty())
      gathered.add(texture_roles[i].name,
                   texture_file_name(destination.name, texture_roles[i], precision),
                   std::move(textures[i]));
  }
  if (!bake.events.empty() || !manifest.sockets.empty()) {
    nlohmann::ordered_json hooks{{"generator", "vatbake"}};
    hooks.update(hooks_with_dust(bake));
    gathered.add("events", destination.name + "_events.json", json_text(hooks));
  }
  FileSet kits;
  for (const Engine engine : destination.settings.engines)
    kits.merge(kit_files(engine, bake, destination.name, kit_id(destination), encoded));

  std::vector<io::OutputFile> files;
  for (auto& [role, bytes] : encoded) {
    manifest.hashes[role] = io::hash_of(bytes);
    files.push_back({destination.folder / manifest.files.at(role), std::move(bytes)});
  }
  for (auto& [path, bytes] : kits) {
    manifest.kit_hashes[path] = io::hash_of(bytes);
    files.push_back({destination.folder / path, std::move(bytes)});
  }
  files.push_back({destination.manifest(), encode_manifest(manifest, settings)});
  return files;
}

double file_bytes(std::span<const io::OutputFile> files, const Destination& destination) {
  size_t sum = 0;
  for (const auto& [path, bytes] : files) {
    const bool is_in_kit = destination.settings.format == Format::vatbake &&
                           path != destination.folder / path.filename();
    sum += is_in_kit ? 0 : bytes.size();
  }
  return static_cast<double>(sum);
}

}  // namespace vatbake::bake
