// The man page and the shell's completion, both made from the commands' settings.
#include <nlohmann/json.hpp>

#include "bake/format/manifest.h"
#include "cli/arguments.h"
#include "sim/settings/codecs.h"

namespace vatbake::cli {
namespace {

std::string as_roff(std::string_view text) {
  std::string roff = "\\&";  // so that a leading dot is text
  for (const char c : text) {
    if (c == '-' || c == '\\') roff += '\\';
    if (c != '`') roff += c == '\\' ? 'e' : c;
  }
  return roff;
}

std::string man_page(std::span<const Command> commands) {
  std::string page = fmt::format(R"(.TH VATBAKE 1 "" "vatbake {}"
.SH NAME
vatbake \- bake physics and animation into textures and clips for games
.SH SYNOPSIS
.B vatbake
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
.B vatbake init KIND
prints a job file that explains every setting.
The manual is in share/doc/vatbake, under the folder that vatbake was installed to.
.SH COMMANDS
)",
                                 bake::version());
  for (const Command& command : commands) {
    page += fmt::format(".SS vatbake {}\n{}.\n", command.name, as_roff(command.summary));
    for (const Flag& flag : flags_of(command))
      page += fmt::format(".TP\n.B {} {}\n{}\n", as_roff(flag.names), flag.value_name,
                          as_roff(flag.help));
  }
  return page + R"(.SH EXIT STATUS
0 done; 1 a check or a job in a batch failed; 2 wrong usage or job file; 3 unusable input; 4 cannot write.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns off colour.
)";
}

std::string completion_cases(const Command& command) {
  std::string cases;
  std::string all = "--help";
  for (const Flag& flag : flags_of(command)) {
    const std::string name = flag.names.substr(flag.names.find(',') + 1);
    if (name.starts_with('-')) all += " " + name;
    std::string words;
    for (const std::string& choice : flag.choices) words += " " + choice;
    if (!words.empty())
      cases += fmt::format("    \"{} {} \"*) words=\"{}\" ;;\n", command.name,
                           name.starts_with('-') ? name : command.name, words.substr(1));
  }
  return fmt::format("{}    \"{} \"*\" -\"*) words=\"{}\" ;;\n", cases, command.name, all);
}

std::string bash_completion(std::span<const Command> commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += command.name + " ";
    cases += completion_cases(command);
  }
  return fmt::format(R"sh(# Written by vatbake. Where it offers no word, bash offers files.
_vatbake() {{
  local words=
  case "${{COMP_WORDS[1]}} $3 $2" in
{}  esac
  ((COMP_CWORD > 1)) || words="{}--help --version"
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _vatbake vatbake
)sh",
                     cases, names);
}

}  // namespace

Command describe_command() {
  auto form = std::make_shared<size_t>();
  return {"describe",
          "Print the man page, or completion for bash",
          {{"form", "FORM", *form, codec::one_of({"man", "bash"}),
            "What to print: the man page, or the completion script for bash."}},
          [form](Run& run) {
            run.text = (*form == 0 ? man_page : bash_completion)(all_commands());
            run.json["text"] = run.text;
            run.text_is_product = true;
          }};
}

}  // namespace vatbake::cli
