#include "io/obj/text.h"

#include <algorithm>
#include <map>
#include <set>

#include "io/files/text.h"
#include "io/import/import.h"
#include "io/obj/lines.h"

namespace vatbake::io {
namespace {

using obj::Line;
using obj::take_word;

void check_line(const Line& line, std::string_view object) {
  const bool is_vertex = line.keyword == "v";
  if ((!is_vertex && line.keyword != "f") || line.rest.ends_with('\\')) return;
  std::string_view rest = line.rest;
  for (int i = 0; i < 3; ++i) {
    const std::string_view word = take_word(rest);
    if (word.empty()) throw damaged(fmt::format("line {} stops short", line.number));
    if (is_vertex && !obj::number_in(word)) {
      throw Error(
          Fault::input,
          "line {}: \"{}\" has a vertex that is not a number ({}). Fix it in the source file.",
          line.number, object, word);
    }
  }
}

void check_ending(const Line& last, bool ends_with_newline, Notes& notes) {
  const bool awaits_faces = last.keyword == "v" || last.keyword == "vt" || last.keyword == "vn";
  if (!ends_with_newline && last.keyword != "f" && last.keyword != "l" && last.keyword != "p") {
    throw damaged(fmt::format("it stops in line {}, before that object's faces", last.number));
  }
  if (!ends_with_newline || awaits_faces) {
    notes.warn("maybe_truncated",
               fmt::format("The OBJ file ends {}, so it may be cut short. Check the piece count.",
                           awaits_faces ? "with vertices that no face uses" : "in mid-line"));
  }
}

/// Assimp takes no vertex with seven numbers, so a colour loses its alpha.
std::string_view without_alpha(const Line& line, bool& drops_alpha) {
  std::string_view rest = line.rest;
  for (int i = 0; i < 6; ++i) take_word(rest);
  const std::optional<float> alpha = obj::number_in(obj::trimmed(rest));
  if (!alpha) return line.whole;
  drops_alpha = drops_alpha || *alpha != 1;
  return obj::trimmed(line.whole.substr(0, line.whole.size() - rest.size()));
}

void add_vertex_indices(std::string_view corners, std::string& topology) {
  while (!corners.empty()) {
    const std::string_view corner = take_word(corners);
    topology.append(corner.substr(0, corner.find('/'))).push_back(' ');
  }
  topology += '\n';
}

struct Rewriter {
  bool keeps_groups = false;
  TidyObj tidy;
  std::string object = "defaultobject";
  std::set<std::string> objects;
  std::map<std::string_view, size_t> materials;
  bool drops_alpha = false;

  void add(const Line& line) {
    check_line(line, object);
    if (line.keyword == "f") add_vertex_indices(line.rest, tidy.topology);
    if (line.keyword == "mtllib") {
      if (!line.rest.empty()) tidy.libraries.emplace_back(line.rest);
    } else if (line.keyword == "usemtl") {
      const auto [entry, is_new] = materials.try_emplace(line.rest, materials.size());
      if (is_new) tidy.materials.emplace_back(line.rest);
      tidy.text += fmt::format("usemtl {}\n", entry->second);
    } else if (line.keyword == "o" || line.keyword == "g") {
      if (line.keyword == "o" || keeps_groups) start_object(line);
    } else {
      tidy.text.append(line.keyword == "v" ? without_alpha(line, drops_alpha) : line.whole)
          .push_back('\n');
    }
  }

  void start_object(const Line& line) {
    object = line.rest;
    for (size_t copy = objects.size(); line.keyword == "o" && !objects.insert(object).second;
         ++copy)
      object = fmt::format("{}.{}", line.rest, copy);
    // Assimp keeps a group's whole name, but only the first word of an object's.
    tidy.text += fmt::format("g {}\n", object);
  }
};

}  // namespace

TidyObj tidy_obj(std::string_view bytes, Notes& notes) {
  const std::string text = as_utf8(bytes);
  size_t objects = 0;
  size_t faces = 0;
  obj::for_each_line(text, [&](const Line& line) {
    objects += line.keyword == "o" ? 1 : 0;
    faces += line.keyword == "f" ? 1 : 0;
  });
  if (faces == 0) {
    throw Error(Fault::input,
                "has no faces, so it is not an OBJ model or is cut short. Export it again.");
  }

  Rewriter rewriter{objects <= 1};
  rewriter.tidy.text.reserve(text.size() + 1);
  Line last;
  obj::for_each_line(text, [&](const Line& line) { rewriter.add(last = line); });
  if (rewriter.drops_alpha)
    notes.warn("unsupported", "Left out the alpha of vertex colours, which OBJ does not support.");
  const bool ends_with_newline =
      text.find_first_of("\r\n", static_cast<size_t>(last.whole.data() - text.data())) !=
      std::string::npos;
  check_ending(last, ends_with_newline, notes);
  return std::move(rewriter.tidy);
}

}  // namespace vatbake::io
