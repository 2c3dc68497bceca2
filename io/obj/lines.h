// The lines and words of OBJ and MTL files.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vatbake::io::obj {

struct Line {
  size_t number = 0;
  std::string_view whole;
  std::string_view keyword;
  std::string_view rest;
};

[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string_view unquoted(std::string_view text);

/// Also drops the letter at `end`, if there is one.
std::string_view take_until(std::string_view& text, size_t end);
std::string_view take_line(std::string_view& text);
std::string_view take_word(std::string_view& text);

/// Nothing if the word is not a finite number.
[[nodiscard]] std::optional<float> number_in(std::string_view word);

/// Passes over blank lines and comments. `first` is the number of the first line.
template <class Visit>
void for_each_line(std::string_view text, size_t first, Visit visit) {
  for (size_t number = first; !text.empty(); ++number) {
    Line line{number, trimmed(take_line(text))};
    line.rest = line.whole;
    line.keyword = take_word(line.rest);
    line.rest = trimmed(line.rest);
    if (!line.keyword.empty() && line.keyword[0] != '#') visit(line);
  }
}

}  // namespace vatbake::io::obj
