// The man page and the shells' completion, both made from the commands' settings.
#include <fmt/format.h>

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

/// Lines of a table whose keys are a command, or a command and the word before the cursor.
std::string powershell_entries(const Command& command) {
  std::string entries;
  std::string all = "--help";
  for (const Flag& flag : flags_of(command)) {
    const std::string name = flag.names.substr(flag.names.find(',') + 1);
    if (name.starts_with('-')) all += " " + name;
    if (!flag.choices.empty())
      entries +=
          fmt::format("    '{} {}' = '{}'\n", command.name,
                      name.starts_with('-') ? name : command.name, fmt::join(flag.choices, " "));
  }
  return fmt::format("{}    '{}' = '{}'\n", entries, command.name, all);
}

std::string powershell_completion(std::span<const Command> commands) {
  std::string names;
  std::string entries;
  for (const Command& command : commands) {
    names += command.name + " ";
    entries += powershell_entries(command);
  }
  return fmt::format(R"ps(# Written by vatbake. Where it offers no word, PowerShell offers files.
Register-ArgumentCompleter -Native -CommandName vatbake, vatbake.exe -ScriptBlock {{
  param($typed, $line, $cursor)
  $table = @{{
{}  }}
  $before = @($line.CommandElements | Where-Object {{ $_.Extent.EndOffset -lt $cursor }} |
    ForEach-Object {{ $_.Extent.Text }})
  $words = '{}--help --version'
  if ($before.Count -gt 1) {{ $words = $table["$($before[1]) $($before[-1])"] }}
  if (-not $words -and $typed.StartsWith('-')) {{ $words = $table[$before[1]] }}
  "$words".Split(' ') | Where-Object {{ $_ -and $_.StartsWith($typed) }}
}}
)ps",
                     entries, names);
}

}  // namespace

Command describe_command() {
  auto form = std::make_shared<size_t>();
  return {"describe",
          "Print the man page, or completion for bash or PowerShell",
          {{"form", "FORM", *form, codec::one_of({"man", "bash", "powershell"}),
            "What to print: the man page, or the completion script for bash or PowerShell."}},
          [form](Run& run) {
            run.text = std::array{man_page, bash_completion, powershell_completion}.at(*form)(
                all_commands());
            run.json["text"] = run.text;
            run.text_is_product = true;
          }};
}

}  // namespace vatbake::cli
