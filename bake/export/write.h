// A bake to its files.
#pragma once

#include "bake/export/destination.h"
#include "bake/format/bake.h"
#include "bake/job/stages.h"
#include "sim/core/notes.h"

namespace vatbake::bake {

struct BakeReport {
  Manifest manifest;
  size_t source_triangles = 0;
  size_t triangles = 0;
  size_t vertices = 0;
  std::vector<io::Path> files;  // the manifest last
  std::vector<size_t> lod_triangles;
  size_t file_bytes = 0;  // without the kits
};

/// The model's file name with `_vat` added, less any character that some system forbids.
[[nodiscard]] std::string default_name(const io::Path& model);

/// The reduce stage, if the settings ask for it.
[[nodiscard]] Staged<Bake> reduce(Staged<Bake> bake, const OutputSettings& output,
                                  Context& context);

/// Fails if the folder cannot be written, or if the bake would replace a file that is not from an
/// earlier bake. Called before the work, so that nobody waits for a result that cannot be kept.
void check_destination(const Destination& destination, Precision precision);

/// The manifest goes last and holds the others' hashes, so no mix of two bakes can verify.
/// A bake that is over its budget is written, to be looked at, and then fails.
[[nodiscard]] BakeReport write_bake(const Bake& bake, const nlohmann::ordered_json& settings,
                                    const Destination& destination, Notes& notes);

}  // namespace vatbake::bake
