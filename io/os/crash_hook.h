// The part of crash.h that each system does in its own way.
#pragma once

#include "io/os/crash.h"

namespace vatbake::io {

/// From now on a crash prints `crash_report` of its thread, and exits.
void hook_crashes();

/// Safe to call in a signal handler.
[[nodiscard]] const CrashReport& crash_report();

}  // namespace vatbake::io
