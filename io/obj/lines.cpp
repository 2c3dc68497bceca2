#include "io/obj/lines.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace vatbake::io::obj {
namespace {

bool is_blank(char letter) {
  return letter == ' ' || letter == '\t';
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view unquoted(std::string_view text) {
  const bool is_quoted = text.size() > 1 && text[0] == '"' && text.find('"', 1) == text.size() - 1;
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

std::string_view take_until(std::string_view& text, size_t end) {
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string_view take_line(std::string_view& text) {
  size_t end = 0;
  while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
  const bool is_windows = text.substr(end).starts_with("\r\n");
  return take_until(text, end + (is_windows ? 1 : 0)).substr(0, end);
}

std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  size_t end = 0;
  while (end < text.size() && !is_blank(text[end])) ++end;
  return take_until(text, end);
}

std::optional<float> number_in(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  float value = 0;
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), value);
  const bool underflows =
      failure == std::errc::result_out_of_range &&
      (word.find("e-") != std::string::npos || word.find("E-") != std::string::npos);
  const bool is_number = (failure == std::errc() || underflows) &&
                         end == word.data() + word.size() && std::isfinite(value);
  return is_number ? std::optional(value) : std::nullopt;
}

}  // namespace vatbake::io::obj
