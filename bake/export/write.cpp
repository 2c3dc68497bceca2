#include "bake/export/write.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "bake/export/advice.h"
#include "bake/export/native.h"
#include "bake/export/neighbours.h"
#include "bake/export/sidefx/writer.h"
#include "bake/format/costs.h"
#include "bake/job/ownership.h"
#include "io/files/json.h"
#include "io/os/paths.h"
#include "sim/core/error.h"
#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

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

/// They stay, as a kit's files may serve other bakes, or have been edited.
void warn_of_leftovers(std::set<io::Path> earlier, std::span<const io::OutputFile> files,
                       Notes& notes) {
  std::set<io::Path> written;
  for (const io::OutputFile& file : files) written.insert(io::fold_case(file.path));
  std::erase_if(earlier,
                [&](const io::Path& path) { return written.contains(io::fold_case(path)); });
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

Staged<Bake> reduce(Staged<Bake> bake, const OutputSettings& output, Context& context) {
  if (!output.reduce.is_on()) return bake;
  return run_stage(context, "reduce", reduced, std::move(bake), output.reduce);
}

void check_destination(const Destination& destination, Precision precision) {
  io::check_writable(destination.folder);
  if (destination.settings.format == Format::sidefx) return;
  const std::set<io::Path> earlier = earlier_files(destination);
  std::vector paths{destination.manifest()};
  for (const auto& [role, name] : file_names(destination, precision))
    paths.push_back(destination.folder / name);
  for (const io::Path& path : paths) {
    if (earlier.contains(path)) {
      io::check_replaceable(path, destination.inputs);
    } else {
      check_ours(path, destination.inputs);
      check_unclaimed(path, destination);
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
    if (earlier.contains(path) || holds(path, bytes)) continue;
    check_ours(path, destination.inputs);
    check_unclaimed(path, destination);
  }
  io::write_files(files, destination.inputs);
  warn_of_leftovers(earlier, files, notes);
  if (output.format == Format::vatbake) warn_of_lost_maps(bake, output.engines, notes);
  if (output.format == Format::sidefx) sidefx::advise(bake, output.target.value(), notes);
  if (output.budget != Budget()) {
    Budget costs = costs_of(bake);
    costs.file_bytes = file_bytes(files, destination);
    enforce_budget(output.budget, costs, files.back().path,
                   size_advice(bake, settings, destination, costs));
  }

  BakeReport report{bake.manifest, bake.mesh.triangles.size(), bake.mesh.triangles.size(),
                    bake.mesh.positions.size()};
  for (const Lod& lod : bake.lods) report.lod_triangles.push_back(lod.mesh.triangles.size());
  report.file_bytes = static_cast<size_t>(file_bytes(files, destination));
  for (const io::OutputFile& file : files) report.files.push_back(file.path);
  return report;
}

}  // namespace vatbake::bake
