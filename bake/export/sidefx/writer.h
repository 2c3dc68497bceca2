// A bake as the files that Houdini's VAT 3.0 exporter writes.
#pragma once

#include <set>

#include "bake/export/sidefx/texels.h"
#include "bake/format/bake.h"
#include "sim/core/notes.h"

namespace vatbake::bake::sidefx {

/// A list of the others' hashes goes first, so no mix of two bakes can verify. The data file is
/// last.
[[nodiscard]] std::vector<io::OutputFile> encode(const Bake& bake, Target target,
                                                 const io::Path& folder, const std::string& name);

/// Tells what must be set in the target for these files to play.
void advise(const Bake& bake, Target target, Notes& notes);

/// The hash of each file of a set that vatbake wrote, by path from `folder`. Houdini writes none.
[[nodiscard]] std::map<std::string, std::string> read_hashes(const io::Path& folder,
                                                             const std::string& name);

[[nodiscard]] std::set<io::Path> listed_files(const io::Path& folder, const std::string& name);

}  // namespace vatbake::bake::sidefx
