// `vatbake run --watch`.
#pragma once

#include "bake/batch/batch.h"

namespace vatbake::bake {

/// Runs the batch, and again whenever a file that it depends on changes. It never returns.
/// `show` is called with each result. After the first round an error is only a warning.
[[noreturn]] void watch_batch(Batch batch, Notes& notes, const Progress& progress,
                              const std::function<void(const BatchResult&)>& show);

}  // namespace vatbake::bake
