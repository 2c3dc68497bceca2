#include "bake/export/neighbours.h"

#include "io/files/glob.h"
#include "sim/core/error.h"
#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

/// One that is missing or damaged claims no files.
Manifest manifest_or_empty(const Destination& destination) {
  try {
    return read_manifest(destination.manifest());
  } catch (const Error&) {
    return {};
  }
}

std::vector<Destination> neighbours_of(const Destination& destination) {
  std::vector<Destination> others;
  for (const io::Path& path :
       io::glob(destination.folder, "*" + std::string(manifest_suffix)).files) {
    std::string name = path.filename().string();
    name.resize(name.size() - manifest_suffix.size());
    std::error_code ignored;
    if (!std::filesystem::equivalent(path, destination.manifest(), ignored))
      others.push_back({destination.folder, std::move(name)});
  }
  return others;
}

/// In any case, as a kit may be copied to Windows.
bool has_kit_folder(const Destination& destination, const std::string& id) {
  const std::string folder = "/vatbake/" + lower_case(id) + "/";
  return std::ranges::any_of(manifest_or_empty(destination).kit_hashes, [&](const auto& entry) {
    return lower_case(entry.first).find(folder) != std::string::npos;
  });
}

}  // namespace

std::string kit_id(const Destination& destination) {
  const std::string plain = identifier(destination.name);
  const std::string marked = plain + "_" + io::hash_of(destination.name).substr(5, 6);
  const bool is_taken =
      std::ranges::any_of(neighbours_of(destination), [&](const Destination& other) {
        return lower_case(identifier(other.name)) == lower_case(plain) &&
               has_kit_folder(other, plain);
      });
  return is_taken || has_kit_folder(destination, marked) ? marked : plain;
}

void check_unclaimed(const io::Path& path, const Destination& destination) {
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return;
  for (const Destination& other : neighbours_of(destination)) {
    // Each of a bake's files starts with its name.
    if (!path.filename().string().starts_with(other.name)) continue;
    for (const auto& [role, name] : manifest_or_empty(other).files) {
      if (other.folder / name != path) continue;
      throw Error(
          Fault::output,
          "{}: is part of the bake \"{}\", and would be lost. Choose another name or folder.",
          path.string(), other.name);
    }
  }
}

}  // namespace vatbake::bake
