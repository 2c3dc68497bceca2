// A bake to its files.
#pragma once

#include "bake/format/bake.h"
#include "bake/kits/kits.h"
#include "bake/sidefx/encoding.h"
#include "sim/scene/notes.h"

namespace vatbake::bake {

enum class Format { vatbake, sidefx };

struct OutputSettings {
  std::optional<std::string> name;
  Format format = Format::vatbake;
  std::vector<Engine> engines;
  bool fbx = false;
  std::optional<sidefx::Target> target;
  Budget budget;
};

struct Destination {
  io::Path folder;
  std::string name;
  OutputSettings settings;
  std::vector<io::Path> inputs;  // never replaced

  [[nodiscard]] io::Path manifest() const { return folder / (name + std::string(manifest_suffix)); }
};

struct BakeReport {
  Manifest manifest;
  size_t source_triangles = 0;
  size_t triangles = 0;
  size_t vertices = 0;
  std::vector<io::Path> files;  // the manifest last
};

/// The model's file name with `_vat` added, less any character that some system forbids.
[[nodiscard]] std::string default_name(const io::Path& model);

/// Fails if there is a file at `path` that is an input, or that vatbake did not write.
void check_ours(const io::Path& path, std::span<const io::Path> inputs);

/// Fails if the folder cannot be written, or if the bake would replace a file that is not from an
/// earlier bake. Called before the work, so that nobody waits for a result that cannot be kept.
void check_destination(const Destination& destination);

/// The manifest goes last and holds the others' hashes, so no mix of two bakes can verify.
/// A bake that is over its budget is written, to be looked at, and then fails.
[[nodiscard]] BakeReport write_bake(const Bake& bake, const nlohmann::ordered_json& settings,
                                    const Destination& destination, Notes& notes);

}  // namespace vatbake::bake
