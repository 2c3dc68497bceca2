// The meshes of a model that a job is to use.
#pragma once

#include "bake/job.h"

namespace vatbake::bake {

struct Source {
  std::vector<Part> parts;  // one a mesh node, in world space
  Palette palette;
  std::vector<io::Path> files;
};

/// Takes from their nodes the meshes that the settings leave out, with notes. There may be none
/// left.
void select_meshes(Model& model, const ImportSettings& settings, Notes& notes);

/// Warns of a size that suggests the wrong unit.
void check_size(const Box3& bounds, Notes& notes);

/// Fails if the model has no surface to use.
[[nodiscard]] Source read_source(const Job& job, Notes& notes);
[[nodiscard]] Source source_of(io::ModelFile file, const Job& job, Notes& notes);

/// Warns of each pattern of the setting `key` that matches none of `names`.
void check_patterns(std::string_view key, std::span<const std::string> patterns,
                    std::span<const std::string> names, Notes& notes);

}  // namespace vatbake::bake
