// The command line to one command with its settings applied.
#pragma once

#include <span>

#include "cli/command.h"
#include "cli/console.h"

namespace vatbake::cli {

struct Invocation {
  const Command* command = nullptr;  // none for --help and --version
  std::string text;                  // what those print
  Verbosity verbosity = Verbosity::normal;
};

/// The job file is applied first, then each --set, then the flags.
[[nodiscard]] Invocation parse_arguments(std::span<const std::string> arguments,
                                         std::span<const Command> commands);

}  // namespace vatbake::cli
