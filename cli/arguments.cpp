#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include "bake/format/manifest.h"
#include "sim/scene/error.h"
#include "sim/scene/names.h"

namespace vatbake::cli {
namespace {

using bake::Setting;
using bake::Value;

void add_setting(CLI::App& app, const Setting& setting) {
  const Value value = setting.get();
  if (value.type == Value::Type::boolean) {
    app.add_flag(setting.flag, setting.help);
    return;
  }
  const bool has_default = !value.text.empty() || value.type == Value::Type::number;
  std::string help = setting.help;
  if (has_default) help += fmt::format(" Takes {}. Default: {}.", setting.allowed, to_toml(value));
  const bool is_positional = !setting.flag.starts_with('-');
  CLI::Option* option =
      app.add_option(setting.flag)->description(help)->type_name(is_positional ? "" : "VALUE");
  if (value.type != Value::Type::list) {
    if (!is_positional) option->take_last();
  } else if (is_positional) {
    option->expected(1, -1)->allow_extra_args()->take_all();
  } else {
    option->take_all();
  }
}

void add_command(CLI::App& parent, const Command& command) {
  CLI::App& app = *parent.add_subcommand(command.name, command.summary);
  for (const Setting& setting : command.settings) {
    if (!setting.flag.empty()) add_setting(app, setting);
  }
  if (command.takes_job_file()) {
    app.add_option("--job")->description("A TOML job file. Flags win over it.")->type_name("FILE");
    app.add_option("--set")
        ->description("Any setting of the job file.")
        ->type_name("KEY=VALUE")
        ->take_all();
    app.footer(
        fmt::format("`vatbake init {}` prints a job file with every setting.", command.name));
  }
  app.add_flag("--json")->description("Print one JSON document, for a failure too.");
  app.add_flag("-q,--quiet")->description("Print only warnings and errors.");
  app.add_flag("-v,--verbose")->description("Also print how long each stage takes.");
}

void apply_flag(const CLI::App& app, const Command& command, const Setting& setting) {
  const std::string name = setting.flag.substr(setting.flag.find(',') + 1);
  const std::vector<std::string>& given = app.get_option(name)->results();
  if (given.empty()) return;
  Value value = bake::parse_argument(given.back(), name);
  if (setting.get().type == Value::Type::list) {
    value = {.type = Value::Type::list, .where = name};
    for (const std::string& text : given) value.items.push_back({.text = text});
  }
  bake::apply(command.settings, setting.key, value);
}

void apply_arguments(const CLI::App& app, const Command& command) {
  if (command.takes_job_file()) {
    for (const std::string& path : app["--job"]->results())
      bake::apply_job_file(command.settings, path, command.name);
    for (const std::string& pair : app["--set"]->results()) {
      const size_t equals = pair.find('=');
      if (equals == std::string::npos || equals == 0)
        throw Error(Fault::usage, "--set {}: write it as KEY=VALUE.", pair);
      bake::apply(command.settings, pair.substr(0, equals),
                  bake::parse_argument(pair.substr(equals + 1), "--set"));
    }
  }
  for (const Setting& setting : command.settings) {
    if (!setting.flag.empty()) apply_flag(app, command, setting);
  }
}

void refuse_extras(const CLI::App& app) {
  const std::vector<std::string> extras = app.remaining();
  if (extras.empty() || extras == std::vector<std::string>{"--"}) return;
  const std::string word = extras[0].substr(0, extras[0].find('='));
  std::vector<std::string> known;
  if (app.get_parent() == nullptr && !word.starts_with('-')) {
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
    throw Error(Fault::usage, "{} is not a command.{}", word, did_you_mean(word, known));
  }
  if (app.get_parent() == nullptr)
    throw Error(Fault::usage, "{}: put a command before its flags. See vatbake --help.", word);
  if (!word.starts_with('-'))
    throw Error(Fault::usage, "{} is one argument too many. See vatbake {} --help.", extras[0],
                app.get_name());
  for (const CLI::Option* option : app.get_options()) {
    if (option->nonpositional()) known.push_back(option->get_name());
  }
  throw Error(Fault::usage, "{} is not a flag of {}.{}", word, app.get_name(),
              did_you_mean(word, known));
}

}  // namespace

Invocation parse_arguments(std::span<const std::string> arguments,
                           std::span<const Command> commands) {
  CLI::App app("Bakes physics into animation textures that a game plays from a material.",
               "vatbake");
  app.set_version_flag("--version", fmt::format("vatbake {}", bake::version()));
  app.allow_extras()->require_subcommand(0, 1);
  for (const Command& command : commands) add_command(app, command);
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.text = app.help()};
  } catch (const CLI::CallForVersion& version) {
    return {.text = std::string(version.what()) + "\n"};
  } catch (const CLI::ParseError& error) {
    throw Error(Fault::usage, "{}. See --help.", error.what());
  }
  refuse_extras(app);
  for (const Command& command : commands) {
    const CLI::App& chosen = *app.get_subcommand(command.name);
    if (!chosen) continue;
    refuse_extras(chosen);
    apply_arguments(chosen, command);
    const Verbosity wordy = chosen.count("-v") > 0 ? Verbosity::verbose : Verbosity::normal;
    return {.command = &command, .verbosity = chosen.count("-q") > 0 ? Verbosity::quiet : wordy};
  }
  throw Error(Fault::usage,
              "No command given. Try vatbake collapse MODEL -o DIR, or see vatbake --help.");
}

}  // namespace vatbake::cli
