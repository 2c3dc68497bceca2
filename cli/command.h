// A command as plain data. Its flags are its settings, and only arguments.cpp knows the flag
// parser.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "bake/job/stages.h"
#include "sim/core/notes.h"
#include "sim/settings/setting.h"

namespace vatbake::cli {

/// A command fills in both forms of its result, and one of them goes to stdout.
struct Run {
  bake::Context context;
  nlohmann::ordered_json& json;
  bool wants_json = false;
  std::string text;
  bool text_is_product = false;  // and so is printed even with -q
  bool passed = true;            // false gives exit code 1
  std::function<void()> print;   // prints the result so far, for a command that does not end
  io::Path product;              // of a baking command: what a depfile names
};

struct Command {
  std::string name;
  std::string summary;
  Settings settings;  // bound to state that `run` keeps alive
  std::function<void(Run&)> run;
  std::string usual_output;  // for `init`; only commands that take a job file have one
  std::function<std::string()> more_reference;  // for the tables that a job can hold; may be empty
  /// Suggests lines for a new job file from its model. May be empty.
  std::function<std::string(const io::Path& model, Notes&)> propose;

  [[nodiscard]] bool takes_job_file() const { return !usual_output.empty(); }
};

[[nodiscard]] Command collapse_command();
[[nodiscard]] Command fracture_command();
[[nodiscard]] Command pack_command();
[[nodiscard]] Command bones_command();
[[nodiscard]] Command cloth_command();
[[nodiscard]] Command verify_command();
[[nodiscard]] Command preview_command();
[[nodiscard]] Command tune_command();
[[nodiscard]] Command inspect_command();
[[nodiscard]] Command init_command();
[[nodiscard]] Command run_command();
[[nodiscard]] Command drop_command();
[[nodiscard]] Command describe_command();

[[nodiscard]] std::vector<Command> all_commands();

}  // namespace vatbake::cli
