// `vatbake tune`: serves a session's page to this machine's browser, and to nothing else.
#pragma once

#include <optional>

#include "io/files/files.h"
#include "sim/core/notes.h"
#include "sim/settings/setting.h"

namespace vatbake::bake {

struct TuneJob {
  io::Path target;
  std::optional<size_t> kind;
  int port = 0;
  bool opens_no_browser = false;
};

[[nodiscard]] Settings tune_settings(TuneJob& job);

/// Calls `ready` with the page's address, and then serves until the program is stopped.
void run_tune(const TuneJob& job, Notes& notes,
              const std::function<void(const std::string& address)>& ready);

}  // namespace vatbake::bake
