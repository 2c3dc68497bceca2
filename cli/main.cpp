#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "bake/batch/reports.h"
#include "bake/format/manifest.h"
#include "bake/job/depfile.h"
#include "bake/job/toml.h"
#include "cli/arguments.h"
#include "io/os/crash.h"
#include "io/os/system.h"
#include "sim/core/error.h"

namespace vatbake::cli {
namespace {

using Json = nlohmann::ordered_json;

void dispatch(std::span<const std::string> arguments, Console& console, Run& run) {
  const std::vector<Command> commands = all_commands();
  const Invocation invocation = parse_arguments(arguments, commands, run.context.inputs);
  run.text = invocation.text;
  if (invocation.command == nullptr) {
    run.json["text"] = run.text;
    return;
  }
  console.set_verbosity(invocation.verbosity);
  run.json["command"] = invocation.command->name;
  if (!invocation.depfile.empty()) bake::check_depfile(invocation.depfile);
  if (invocation.command->takes_job_file()) run.json["inputs"] = Json::array();
  invocation.command->run(run);
  if (!invocation.depfile.empty())
    bake::write_depfile(invocation.depfile, run.product, run.context.inputs.paths());
  if (invocation.verbosity == Verbosity::quiet && run.passed && !run.text_is_product)
    run.text.clear();
}

std::optional<Error> failure_of(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(Fault::input, "Out of memory. Use fewer pieces or frames, or a smaller model.");
  } catch (const std::exception& error) {
    return Error(Fault::input,
                 "Stopped by something unforeseen: {}. Please report it, with the input.",
                 error.what());
  }
}

std::string finished(Json json, int code, const Notes& notes, const io::Inputs& inputs) {
  json.update({{"ok", code == 0}, {"exit_code", code}, {"notes", bake::json_of(notes.all)}});
  if (json.contains("inputs")) json["inputs"] = inputs.paths();
  return bake::json_text(json);
}

io::CrashReport crash_report_for(const Error& error, bool wants_json) {
  const int code = static_cast<int>(error.fault());
  const Json json{{"ok", false}, {"error", error.what()}, {"crashed", true}};
  return {wants_json ? finished(json, code, {}, {}) : "",
          "error: " + printable(error.what()) + "\n", code};
}

int run_program(std::span<const std::string> arguments) {
  // Looked for here, as a failure to parse the arguments must be JSON too.
  const bool wants_json = std::ranges::count(arguments, "--json") > 0;
  io::prepare_output();
  io::report_crashes(
      [wants_json](const Error& error) { return crash_report_for(error, wants_json); });
  Console console;
  Notes notes{.listener = [&](const Note& note) { console.note(note); }};
  const Progress progress = [&](std::string_view stage, double done) {
    console.progress(stage, done);
  };
  Json json{{"ok", false}};
  io::Inputs inputs;
  Run run{{notes, progress, inputs}, json, wants_json};
  std::optional<Error> error;
  const auto exit_code = [&] {
    return error ? static_cast<int>(error->fault()) : static_cast<int>(!run.passed);
  };
  run.print = [&] {
    const std::string output =
        wants_json ? finished(json, exit_code(), notes, inputs) : printable(run.text);
    notes.all.clear();
    if (std::fputs(output.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
      throw Error(Fault::output, "Cannot write to standard output.");
  };

  error = failure_of([&] { dispatch(arguments, console, run); });
  if (error) {
    console.error(error->what());
    json["error"] = error->what();
    run.text.clear();
  }
  if (std::optional<Error> unprinted = failure_of(run.print))
    console.error((error = unprinted)->what());
  if (console.has_warned() && (arguments.empty() || names_a_model(arguments[0])))
    io::keep_window_open();
  return exit_code();
}

}  // namespace

std::vector<Command> all_commands() {
  return {collapse_command(), fracture_command(), pack_command(),   bones_command(),
          cloth_command(),    run_command(),      verify_command(), preview_command(),
          tune_command(),     inspect_command(),  init_command(),   drop_command(),
          describe_command()};
}

}  // namespace vatbake::cli

int main(int argc, char** argv) {
  return vatbake::cli::run_program(vatbake::io::program_arguments(argc, argv));
}
