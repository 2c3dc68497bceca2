#include "bake/export/native.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bake/export/neighbours.h"
#include "bake/format/hooks.h"
#include "io/gltf/writer.h"

namespace vatbake::bake {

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
  Manifest manifest = bake.manifest;
  const Precision precision = manifest.precision.value();
  manifest.files = file_names(destination, precision);
  manifest.budget = destination.settings.budget;
  const bool has_fbx_kit = std::ranges::any_of(destination.settings.engines, takes_fbx);
  FileSet encoded;
  encoded["mesh"] = io::encode_glb(model_of({{destination.name, bake.mesh}}, bake.palette));
  for (const TextureRole& role : texture_roles) {
    if ((bake.*role.texture).texels.empty()) continue;
    manifest.files[role.name] = texture_file_name(destination.name, role, precision);
    encoded[role.name] = encoding_of(precision).encode(bake.*role.texture);
  }
  if (!bake.events.empty() || !manifest.sockets.empty()) {
    nlohmann::ordered_json hooks{{"generator", "vatbake"}};
    hooks.update(hooks_with_dust(bake));
    manifest.files["events"] = destination.name + "_events.json";
    encoded["events"] = json_text(hooks);
  }
  for (size_t i = 0; i < bake.more_meshes.size(); ++i) {
    const std::string role = fmt::format("mesh_{}", i + 1);
    Model model = bake.more_meshes[i];
    model.nodes[0].name = destination.name + "_" + role;
    manifest.files[role] = model.nodes[0].name + ".glb";
    encoded[role] = io::encode_glb(model);
    if (!manifest.files.contains("fbx")) continue;
    manifest.files[role + "_fbx"] = model.nodes[0].name + ".fbx";
    encoded[role + "_fbx"] =
        engine_fbx(model.meshes[0], model.palette, model.nodes[0].name, has_fbx_kit);
  }
  if (manifest.files.contains("fbx"))
    encoded["fbx"] = engine_fbx(bake.mesh, bake.palette, destination.name, has_fbx_kit);
  if (!bake.rubble.mesh.triangles.empty()) {
    const std::string name = destination.name + "_rubble";
    manifest.files["rubble"] = name + ".glb";
    encoded["rubble"] = io::encode_glb(rubble_model(bake, name, HullNames::unreal));
    if (manifest.files.contains("fbx")) {
      manifest.files["rubble_fbx"] = name + ".fbx";
      encoded["rubble_fbx"] = rubble_fbx(bake, name, has_fbx_kit);
    }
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

}  // namespace vatbake::bake
