// Parses the command line into one command, with its settings applied.
#pragma once

#include <span>

#include "bake/job/toml.h"
#include "cli/command.h"
#include "cli/console.h"

namespace vatbake::cli {

struct Invocation {
  const Command* command = nullptr;  // none for --help and --version
  std::string text;                  // what those print
  Verbosity verbosity = Verbosity::normal;
  io::Path depfile;  // of a baking command; may be empty
};

/// A flag or a positional argument, as help and manuals show it.
struct Flag {
  std::string names;       // "-o,--output", or "MODEL"
  std::string value_name;  // empty for a switch or a positional argument
  std::string help;
  bool is_list = false;
  std::vector<std::string> choices;
};

[[nodiscard]] std::vector<Flag> flags_of(const Command& command);

/// Whether the command line is that of files dropped on the program, which stands for `drop`.
[[nodiscard]] bool names_a_model(const std::string& first_argument);

/// The job file is applied first, then each --set, then the flags.
[[nodiscard]] Invocation parse_arguments(std::span<const std::string> arguments,
                                         std::span<const Command> commands, io::Inputs& inputs);

}  // namespace vatbake::cli
