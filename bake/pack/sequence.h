// Numbered files, one mesh a frame.
#pragma once

#include "bake/job/job.h"
#include "bake/pack/sample.h"

namespace vatbake::bake {

/// The files beside `path` whose names differ from its own only in their last number, in order. A
/// run of # may stand for that number. Fails if a number is missing between the first and the last.
[[nodiscard]] std::vector<io::Path> find_sequence(const io::Path& path, io::Inputs& inputs);

/// Reads and samples the sequence that `path` is one of. `file` is that one, and gives the
/// materials.
[[nodiscard]] Sampled sample_sequence(io::ModelFile file, const io::Path& path,
                                      const ImportSettings& import, const SampleSettings& settings,
                                      const SampleLimits& limits, io::Inputs& inputs, Notes& notes);

}  // namespace vatbake::bake
