#include "bake/format/write.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "bake/format/hooks.h"
#include "bake/sidefx/export.h"
#include "bake/verify/verify.h"
#include "io/glb_writer.h"
#include "io/json.h"
#include "sim/scene/error.h"
#include "sim/scene/names.h"

namespace vatbake::bake {
namespace {

std::map<std::string, std::string> file_names(const Destination& destination) {
  const std::string& name = destination.name;
  std::map<std::string, std::string> names{{"mesh", name + ".glb"},
                                           {"position", name + "_position.exr"},
                                           {"rotation", name + "_rotation.exr"},
                                           {"pieces", name + "_pieces.exr"}};
  if (destination.settings.fbx || std::ranges::any_of(destination.settings.engines, takes_fbx))
    names["fbx"] = name + ".fbx";
  return names;
}

/// What the bake that is already there lists, if there is one.
std::set<io::Path> earlier_files(const Destination& destination) {
  try {
    if (destination.settings.format == Format::sidefx)
      return sidefx::listed_files(destination.folder, destination.name);
    std::set<io::Path> files{destination.manifest()};
    const Manifest manifest = read_manifest(destination.manifest());
    for (const auto& [role, name] : manifest.files) files.insert(destination.folder / name);
    for (const auto& [path, hash] : manifest.kit_hashes) files.insert(destination.folder / path);
    return files;
  } catch (const Error&) {
    return {};
  }
}

/// A bake that was killed may have left files but no manifest. Those still carry the tool's name.
bool was_written_here(const io::Path& path) {
  using namespace std::string_view_literals;
  // A glb names its generator after its accessors, which can run to any length.
  const bool is_glb = io::read_start(path, 4) == "glTF";
  std::error_code ignored;
  const io::Bytes start =
      io::read_start(path, is_glb ? std::filesystem::file_size(path, ignored) : size_t{1} << 20);
  return std::ranges::any_of(
      std::array{R"("generator":"vatbake")"sv, R"("generator": "vatbake")"sv,
                 "Written by vatbake"sv, "software\0string\0\7\0\0\0vatbake"sv},
      [&](std::string_view mark) { return start.find(mark) != std::string::npos; });
}

std::vector<io::OutputFile> native_files(const Bake& bake, const nlohmann::ordered_json& settings,
                                         const Destination& destination) {
  Manifest manifest = bake.manifest;
  manifest.files = file_names(destination);
  manifest.budget = destination.settings.budget;
  FileSet encoded;
  encoded["mesh"] = io::encode_glb(model_of({{destination.name, bake.mesh}}, bake.palette));
  encoded["position"] = io::encode_exr(bake.position, manifest.precision.value());
  encoded["rotation"] = io::encode_exr(bake.rotation, manifest.precision.value());
  encoded["pieces"] = io::encode_exr(bake.pieces, manifest.precision.value());
  if (!bake.scale.texels.empty()) {
    manifest.files["scale"] = destination.name + "_scale.exr";
    encoded["scale"] = io::encode_exr(bake.scale, manifest.precision.value());
  }
  if (!bake.events.empty() || !manifest.sockets.empty()) {
    nlohmann::ordered_json hooks{{"generator", "vatbake"}};
    hooks.update(hooks_json(bake));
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
    encoded[role + "_fbx"] = engine_fbx(model.meshes[0], model.palette, model.nodes[0].name);
  }
  if (manifest.files.contains("fbx"))
    encoded["fbx"] = engine_fbx(bake.mesh, bake.palette, destination.name);
  FileSet kits;
  for (const Engine engine : destination.settings.engines)
    kits.merge(kit_files(engine, bake, destination.name, encoded));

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

/// They stay, as a kit's files may serve other bakes, or have been edited.
void warn_of_leftovers(std::set<io::Path> earlier, std::span<const io::OutputFile> files,
                       Notes& notes) {
  for (const io::OutputFile& file : files) earlier.erase(file.path);
  std::vector<std::string> left;
  for (const io::Path& path : earlier) {
    if (std::error_code ignored; std::filesystem::exists(path, ignored))
      left.push_back(path.generic_string());
  }
  if (left.empty()) return;
  notes.warn("leftover_files",
             fmt::format("The earlier bake also wrote {}, which this one does not. Delete them, or "
                         "add the same --engine or --fbx again.",
                         some_of(left)),
             left.size());
}

bool holds(const io::Path& path, const io::Bytes& bytes) {
  std::error_code ignored;
  return std::filesystem::file_size(path, ignored) == bytes.size() &&
         io::read_start(path, bytes.size()) == bytes;
}

}  // namespace

std::string default_name(const io::Path& model) {
  std::string name = io::valid_utf8(model.stem().string());
  std::erase(name, '#');  // which stands for the numbers of a sequence
  std::ranges::replace_if(name, io::is_forbidden_in_name, '_');
  return name + "_vat";
}

void check_ours(const io::Path& path, std::span<const io::Path> inputs) {
  io::check_replaceable(path, inputs);
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored) || was_written_here(path)) return;
  throw Error(
      Fault::output,
      "{}: is not from an earlier bake, and would be lost. Move it, or choose another name.",
      path.string());
}

void check_destination(const Destination& destination) {
  io::check_writable(destination.folder);
  if (destination.settings.format == Format::sidefx) return;
  const std::set<io::Path> earlier = earlier_files(destination);
  std::vector paths{destination.manifest()};
  for (const auto& [role, name] : file_names(destination))
    paths.push_back(destination.folder / name);
  for (const io::Path& path : paths) {
    if (earlier.contains(path)) {
      io::check_replaceable(path, destination.inputs);
    } else {
      check_ours(path, destination.inputs);
    }
  }
}

BakeReport write_bake(const Bake& bake, const nlohmann::ordered_json& settings,
                      const Destination& destination, Notes& notes) {
  if (const Vec3 from = bake.manifest.origin; from != Vec3(0)) {
    notes.info("moved_to_origin", fmt::format("Moved the model to the origin, where half floats "
                                              "are finer. Place the bake at ({:g}, {:g}, {:g}).",
                                              from.x, from.y, from.z));
  }
  const OutputSettings& output = destination.settings;
  const std::vector<io::OutputFile> files =
      output.format == Format::sidefx
          ? sidefx::encode(bake, output.target.value(), destination.folder, destination.name)
          : native_files(bake, settings, destination);
  const std::set<io::Path> earlier = earlier_files(destination);
  for (const auto& [path, bytes] : files) {
    if (!earlier.contains(path) && !holds(path, bytes)) check_ours(path, destination.inputs);
  }
  io::write_files(files, destination.inputs);
  warn_of_leftovers(earlier, files, notes);
  if (output.budget != Budget()) enforce_budget(output.budget, costs_of(bake), files.back().path);

  BakeReport report{bake.manifest, bake.mesh.triangles.size(), bake.mesh.triangles.size(),
                    bake.mesh.positions.size()};
  for (const io::OutputFile& file : files) report.files.push_back(file.path);
  return report;
}

}  // namespace vatbake::bake
