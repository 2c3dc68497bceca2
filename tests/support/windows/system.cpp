#include "tests/support/system.h"

#include "io/os/child.h"

namespace vatbake::test {
namespace {

/// As sh would split it, as far as the tests go: spaces, both kinds of quote, and \" within " ".
std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const bool is_gap = quote == 0 && line[i] == ' ';
    if (!is_gap && !is_in_word) words.emplace_back();
    is_in_word = !is_gap;
    if (is_gap) continue;
    if (quote == 0 ? line[i] == '\'' || line[i] == '"' : line[i] == quote) {
      quote = quote == 0 ? line[i] : 0;
    } else {
      words.back() += quote != '\'' && line.substr(i, 2) == "\\\"" ? line[++i] : line[i];
    }
  }
  return words;
}

}  // namespace

Outcome run_program(const io::Path& folder, const std::string& arguments,
                    const std::string& /*ulimit*/) {
  const io::Path before = std::filesystem::current_path();
  std::filesystem::current_path(folder);
  io::Child program(VATBAKE_PROGRAM, words_of(arguments));
  std::filesystem::current_path(before);
  return outcome_of(program);
}

}  // namespace vatbake::test
