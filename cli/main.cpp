#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "bake/format/manifest.h"
#include "cli/arguments.h"
#include "io/system.h"
#include "sim/scene/error.h"

namespace vatbake::cli {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Notes& notes) {
  Json list = Json::array();
  for (const Note& note : notes.all) {
    list.push_back({{"level", note.level == Level::warning ? "warning" : "info"},
                    {"code", note.code},
                    {"count", note.count},
                    {"message", note.message}});
  }
  return list;
}

void dispatch(std::span<const std::string> arguments, Console& console, Run& run) {
  const std::array commands{collapse_command(), fracture_command(), pack_command(),
                            bones_command(),    verify_command(),   preview_command(),
                            inspect_command(),  init_command()};
  const Invocation invocation = parse_arguments(arguments, commands);
  run.text = invocation.text;
  if (invocation.command == nullptr) {
    run.json["text"] = run.text;
    return;
  }
  console.set_verbosity(invocation.verbosity);
  run.json["command"] = invocation.command->name;
  invocation.command->run(run);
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

int run_program(std::span<const std::string> arguments) {
  io::survive_failed_writes();
  Console console;
  Notes notes{.listener = [&](const Note& note) { console.note(note); }};
  const Progress progress = [&](std::string_view stage, double done) {
    console.progress(stage, done);
  };
  Json json{{"ok", false}};
  Run run{notes, progress, json};

  int code = 0;
  if (const std::optional<Error> error = failure_of([&] { dispatch(arguments, console, run); })) {
    code = static_cast<int>(error->fault());
    console.error(error->what());
    json["error"] = error->what();
    run.text.clear();
  } else if (!run.passed) {
    code = static_cast<int>(Fault::check);
  }
  json["ok"] = code == 0;
  json["exit_code"] = code;
  json["notes"] = json_of(notes);

  // Looked for here, as a failure to parse the arguments must be JSON too.
  const bool wants_json = std::ranges::count(arguments, "--json") > 0;
  const std::string output = wants_json ? bake::json_text(json) : printable(run.text);
  if (std::fputs(output.c_str(), stdout) >= 0 && std::fflush(stdout) == 0) return code;
  console.error("Cannot write to standard output.");
  return static_cast<int>(Fault::output);
}

}  // namespace
}  // namespace vatbake::cli

int main(int argc, char** argv) {
  return vatbake::cli::run_program(std::vector<std::string>(argv + 1, argv + argc));
}
