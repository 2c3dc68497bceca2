#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include "bake/format/manifest.h"
#include "bake/job/job_file.h"
#include "bake/job/toml.h"
#include "io/os/paths.h"
#include "sim/core/error.h"
#include "sim/core/names.h"

namespace vatbake::cli {
namespace {

Flag flag_of(const Setting& setting) {
  const Value value = setting.get();
  if (value.type == Value::Type::boolean) return {setting.flag, "", setting.help};
  const bool has_default = !value.text.empty() || value.type == Value::Type::number;
  std::string help = setting.help;
  if (has_default) help += fmt::format(" Takes {}. Default: {}.", setting.allowed, to_toml(value));
  return {setting.flag, setting.flag.starts_with('-') ? "VALUE" : "", help,
          value.type == Value::Type::list, setting.choices};
}

void add_flag(CLI::App& app, const Flag& flag) {
  const bool is_positional = !flag.names.starts_with('-');
  if (!is_positional && flag.value_name.empty()) {
    app.add_flag(flag.names, flag.help);
    return;
  }
  CLI::Option* option =
      app.add_option(flag.names)->description(flag.help)->type_name(flag.value_name);
  if (!flag.is_list) {
    if (!is_positional) option->take_last();
  } else if (is_positional) {
    option->expected(1, -1)->allow_extra_args()->take_all();
  } else {
    option->take_all();
  }
}

void add_command(CLI::App& parent, const Command& command) {
  CLI::App& app = *parent.add_subcommand(command.name, command.summary);
  for (const Flag& flag : flags_of(command)) add_flag(app, flag);
  if (command.takes_job_file())
    app.footer(
        fmt::format("`vatbake init {}` prints a job file with every setting.", command.name));
}

Error too_many(const std::string& argument, const CLI::App& app) {
  return {Fault::usage, "{} is one argument too many. See vatbake {} --help.", argument,
          app.get_name()};
}

/// Only for arguments that are no flag's value, as a wildcard in those matches names of nodes.
std::vector<std::string> expanded(std::span<const std::string> arguments) {
  std::vector<std::string> paths;
  for (const std::string& argument : arguments)
    std::ranges::copy(io::expand_wildcards(argument), std::back_inserter(paths));
  return paths;
}

void apply_flag(const CLI::App& app, const Command& command, const Setting& setting) {
  const std::string name = setting.flag.substr(setting.flag.find(',') + 1);
  std::vector<std::string> given = app.get_option(name)->results();
  if (given.empty()) return;
  const bool is_list = setting.get().type == Value::Type::list;
  if (!name.starts_with('-')) given = expanded(given);
  if (!name.starts_with('-') && !is_list && given.size() > 1) throw too_many(given[1], app);
  Value value = bake::parse_argument(given.back(), name);
  if (is_list) {
    value = {.type = Value::Type::list, .where = name};
    for (const std::string& text : given) value.items.push_back({.text = text});
  }
  apply(command.settings, setting.key, value);
}

void apply_arguments(const CLI::App& app, const Command& command, io::Inputs& inputs) {
  if (command.takes_job_file()) {
    for (const std::string& path : app["--job"]->results())
      bake::apply_job_file(command.settings, bake::read_job_file(path, inputs), command.name);
    for (const std::string& pair : app["--set"]->results()) {
      const size_t equals = pair.find('=');
      if (equals == std::string::npos || equals == 0)
        throw Error(Fault::usage, "--set {}: write it as KEY=VALUE.", pair);
      apply(command.settings, pair.substr(0, equals),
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
  if (!word.starts_with('-')) throw too_many(extras[0], app);
  for (const CLI::Option* option : app.get_options()) {
    if (option->nonpositional()) known.push_back(option->get_name());
  }
  throw Error(Fault::usage, "{} is not a flag of {}.{}", word, app.get_name(),
              did_you_mean(word, known));
}

}  // namespace

std::vector<Flag> flags_of(const Command& command) {
  std::vector<Flag> flags;
  for (const Setting& setting : command.settings) {
    if (!setting.flag.empty()) flags.push_back(flag_of(setting));
  }
  if (command.takes_job_file()) {
    flags.push_back({"--job", "FILE",
                     "Reads settings from this TOML job file. --set and other flags override it.",
                     true});
    flags.push_back({"--set", "KEY=VALUE",
                     "Sets any key that a job file can have, such as import.scale=0.01.", true});
    flags.push_back(
        {"--depfile", "FILE",
         "Writes a rule for Make or Ninja to this file, listing every file that was read."});
  }
  flags.push_back({"--json", "", "Prints the result as one JSON document, even after a failure."});
  flags.push_back({"-q,--quiet", "", "Prints only warnings and errors."});
  flags.push_back({"-v,--verbose", "", "Also prints how long each stage takes."});
  return flags;
}

bool names_a_model(const std::string& first_argument) {
  const io::Path path = first_argument;
  std::error_code ignored;
  return path.has_extension() && std::filesystem::is_regular_file(path, ignored);
}

Invocation parse_arguments(std::span<const std::string> arguments,
                           std::span<const Command> commands, io::Inputs& inputs) {
  CLI::App app("Bakes physics into animation textures that a game plays from a material.",
               "vatbake");
  app.set_version_flag("--version", fmt::format("vatbake {}", bake::version()));
  app.allow_extras()->require_subcommand(0, 1);
  for (const Command& command : commands) add_command(app, command);
  std::vector<std::string> reversed(arguments.rbegin(), arguments.rend());
  if (!arguments.empty() && names_a_model(arguments[0])) reversed.emplace_back("drop");
  try {
    app.parse(std::move(reversed));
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
    apply_arguments(chosen, command, inputs);
    const Verbosity wordy = chosen.count("-v") > 0 ? Verbosity::verbose : Verbosity::normal;
    const bool has_depfile = command.takes_job_file() && chosen.count("--depfile") > 0;
    return {.command = &command,
            .verbosity = chosen.count("-q") > 0 ? Verbosity::quiet : wordy,
            .depfile = has_depfile ? chosen["--depfile"]->results().back() : ""};
  }
  throw Error(Fault::usage,
              "No command given. Try vatbake collapse MODEL -o DIR, or see vatbake --help.");
}

}  // namespace vatbake::cli
