#include "io/assimp/obj_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <vector>

#include "io/import/import.h"

namespace vatbake::io {
namespace {

bool is_blank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r';
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Also drops the letter at `end`, if there is one.
std::string_view take_until(std::string_view& text, size_t end) {
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  size_t end = 0;
  while (end < text.size() && !is_blank(text[end])) ++end;
  return take_until(text, end);
}

bool is_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  float value = 0;
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), value);
  const bool underflows =
      failure == std::errc::result_out_of_range &&
      (word.find("e-") != std::string::npos || word.find("E-") != std::string::npos);
  return (failure == std::errc() || underflows) && end == word.data() + word.size() &&
         std::isfinite(value);
}

struct Line {
  size_t number = 0;
  std::string_view whole;
  std::string_view keyword;
  std::string_view rest;
};

template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
  for (size_t number = 1; !text.empty(); ++number) {
    Line line{number, trimmed(take_until(text, text.find('\n')))};
    line.rest = line.whole;
    line.keyword = take_word(line.rest);
    line.rest = trimmed(line.rest);
    if (!line.keyword.empty() && line.keyword[0] != '#') visit(line);
  }
}

void check_line(const Line& line, std::string_view object) {
  const bool is_vertex = line.keyword == "v";
  if ((!is_vertex && line.keyword != "f") || line.rest.ends_with('\\')) return;
  std::string_view rest = line.rest;
  for (int i = 0; i < 3; ++i) {
    const std::string_view word = take_word(rest);
    if (word.empty()) throw damaged(fmt::format("line {} stops short", line.number));
    if (is_vertex && !is_number(word)) {
      throw Error(
          Fault::input,
          "line {}: \"{}\" has a vertex that is not a number ({}). Fix it in the source file.",
          line.number, object, word);
    }
  }
}

void check_ending(const Line& last, bool ends_with_newline, Notes& notes) {
  const bool awaits_faces = last.keyword == "v" || last.keyword == "vt" || last.keyword == "vn";
  if (!ends_with_newline && last.keyword != "f") {
    throw damaged(fmt::format("it stops in line {}, before that object's faces", last.number));
  }
  if (!ends_with_newline || awaits_faces) {
    notes.warn("maybe_truncated",
               fmt::format("The OBJ file ends {}, so it may be cut short. Check the piece count.",
                           awaits_faces ? "with vertices that no face uses" : "in mid-line"));
  }
}

}  // namespace

std::string tidy_obj(std::string_view text, Notes& notes) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  size_t objects = 0;
  size_t faces = 0;
  for_each_line(text, [&](const Line& line) {
    objects += line.keyword == "o" ? 1 : 0;
    faces += line.keyword == "f" ? 1 : 0;
  });
  if (faces == 0) {
    throw Error(Fault::input,
                "has no faces, so it is not an OBJ model or is cut short. Export it again.");
  }

  std::string tidy;
  tidy.reserve(text.size() + 1);
  std::set<std::string> used;
  std::string object = "defaultobject";
  Line last;
  for_each_line(text, [&](const Line& line) {
    last = line;
    check_line(line, object);
    if (line.keyword == "g" && objects > 1) return;
    if (line.keyword != "o" && line.keyword != "g") {
      tidy.append(line.whole).push_back('\n');
      return;
    }
    object = line.rest;
    for (size_t copy = used.size(); line.keyword == "o" && !used.insert(object).second; ++copy) {
      object = fmt::format("{}.{}", line.rest, copy);
    }
    // Assimp keeps a group's whole name, but only the first word of an object's.
    tidy += fmt::format("g {}\n", object);
  });
  const bool ends_with_newline =
      std::find(last.whole.data(), text.data() + text.size(), '\n') != text.data() + text.size();
  check_ending(last, ends_with_newline, notes);
  return tidy;
}

}  // namespace vatbake::io
