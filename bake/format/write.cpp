#include "bake/format/write.h"

#include <algorithm>
#include <set>

#include "io/glb_writer.h"
#include "io/json.h"
#include "sim/scene/error.h"

namespace vatbake::bake {
namespace {

std::map<std::string, std::string> file_names(const std::string& name) {
  return {{"mesh", name + ".glb"},
          {"position", name + "_position.exr"},
          {"rotation", name + "_rotation.exr"},
          {"pieces", name + "_pieces.exr"}};
}

/// What the bake that is already there lists, if there is one.
std::set<io::Path> earlier_files(const Destination& destination) {
  try {
    std::set<io::Path> files{destination.manifest()};
    const Manifest manifest = read_manifest(destination.manifest());
    for (const auto& [role, name] : manifest.files) files.insert(destination.folder / name);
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
                 "software\0string\0\7\0\0\0vatbake"sv},
      [&](std::string_view mark) { return start.find(mark) != std::string::npos; });
}

}  // namespace

std::string default_name(const io::Path& model) {
  std::string name = io::valid_utf8(model.stem().string());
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
  const std::set<io::Path> earlier = earlier_files(destination);
  std::vector paths{destination.manifest()};
  for (const auto& [role, name] : file_names(destination.name))
    paths.push_back(destination.folder / name);
  for (const io::Path& path : paths) {
    if (earlier.contains(path)) {
      io::check_replaceable(path, destination.inputs);
    } else {
      check_ours(path, destination.inputs);
    }
  }
}

std::vector<io::Path> write_bake(const Bake& bake, const nlohmann::ordered_json& settings,
                                 const Destination& destination) {
  Manifest manifest = bake.manifest;
  manifest.files = file_names(destination.name);
  std::vector<io::OutputFile> files;
  const auto add = [&](const std::string& role, io::Bytes bytes) {
    manifest.hashes[role] = io::hash_of(bytes);
    files.push_back({destination.folder / manifest.files.at(role), std::move(bytes)});
  };
  add("mesh", io::encode_glb(model_of({{destination.name, bake.mesh}}, bake.palette)));
  add("position", io::encode_exr(bake.position, manifest.precision.value()));
  add("rotation", io::encode_exr(bake.rotation, manifest.precision.value()));
  add("pieces", io::encode_exr(bake.pieces, manifest.precision.value()));
  files.push_back({destination.manifest(), encode_manifest(manifest, settings)});
  io::write_files(files, destination.inputs);

  std::vector<io::Path> paths;
  paths.reserve(files.size());
  for (const io::OutputFile& file : files) paths.push_back(file.path);
  return paths;
}

}  // namespace vatbake::bake
