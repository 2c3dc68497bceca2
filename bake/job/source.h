// Reads a job's model, and picks the meshes that the job is to use.
#pragma once

#include "bake/job/job.h"

namespace vatbake::bake {

/// The model's meshes as they came, before any cut.
struct Source {
  std::vector<Part> parts;  // one a mesh node, in world space
  Palette palette;
};

/// Takes from their nodes the meshes that the settings leave out, with notes. There may be none
/// left.
void select_meshes(Model& model, const ImportSettings& settings, Notes& notes);

/// Takes from their nodes the meshes that match, or lie below a node that does.
void leave_out_excluded(Model& model, const std::vector<std::string>& patterns);

/// Warns of a size that suggests the wrong unit.
void check_size(const Box3& bounds, Notes& notes);

/// The read stage of a job's own model.
[[nodiscard]] Staged<io::ModelFile> read_input(const Job& job, Context& context);

/// Leaves out the nodes that `colliders` names, too. Fails if there is no surface left to use.
[[nodiscard]] Staged<Source> select_source(Staged<io::ModelFile> file, const Job& job,
                                           const std::vector<std::string>& colliders,
                                           Context& context);

}  // namespace vatbake::bake
