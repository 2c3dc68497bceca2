#include "io/obj/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "io/files/text.h"
#include "io/import/import.h"
#include "io/obj/survey.h"
#include "sim/core/parallel.h"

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

/// Numbers a face's, a line's or a point's corners from the start of their section, which has had
/// `own` vertices so far. Returns false if one refers to any other, or is no plain number.
bool add_renumbered(std::string_view corners, const obj::VertexCounts& before,
                    const obj::VertexCounts& own, std::string& text) {
  size_t kind = 0;
  for (const char* at = corners.data(); at != corners.data() + corners.size();) {
    if (*at == '/' || *at == ' ' || *at == '\t') {
      kind = *at == '/' ? kind + 1 : 0;
      text += *at++;
      continue;
    }
    int64_t index = 0;
    const auto [end, failure] = std::from_chars(at, corners.data() + corners.size(), index);
    if (failure != std::errc() || kind >= own.size()) return false;
    const auto count = static_cast<int64_t>(own[kind]);
    index += index < 0 ? count + 1 : -static_cast<int64_t>(before[kind]);
    if (index < 1 || index > count) return false;
    const fmt::format_int digits(index);
    text.append(digits.data(), digits.size());
    at = end;
  }
  return true;
}

struct Rewriter {
  const obj::Survey& survey;
  const obj::Section& section;
  size_t objects = section.first_object;
  std::string_view object = "defaultobject";
  obj::VertexCounts counts{};
  std::string text;
  std::string topology;
  bool drops_alpha = false;
  bool stands_alone = true;  // it uses only its own vertices

  void run() {
    text.reserve(section.text.size() + 1);
    if (section.material) use_material(*section.material);
    obj::for_each_line(section.text, section.first_line, [&](const Line& line) { add(line); });
  }

  void add(const Line& line) {
    check_line(line, object);
    counts.count(line);
    if (line.keyword == "f") add_vertex_indices(line.rest, topology);
    const bool has_corners = line.keyword == "f" || line.keyword == "l" || line.keyword == "p";
    if (has_corners && survey.sections.size() > 1) {
      text.append(line.keyword).push_back(' ');
      stands_alone = stands_alone && add_renumbered(line.rest, section.before, counts, text);
      text += '\n';
    } else if (line.keyword == "usemtl") {
      use_material(survey.materials.at(line.rest));
    } else if (line.keyword == "o") {
      start_object(survey.objects[objects++]);
    } else if (line.keyword == "g") {
      if (survey.objects.size() <= 1) start_object(line.rest);
    } else if (line.keyword != "mtllib") {
      text.append(line.keyword == "v" ? without_alpha(line, drops_alpha) : line.whole)
          .push_back('\n');
    }
  }

  void use_material(size_t index) { text += fmt::format("usemtl {}\n", index); }

  /// Assimp keeps a group's whole name, but only the first word of an object's.
  void start_object(std::string_view name) { text += fmt::format("g {}\n", object = name); }
};

}  // namespace

TidyObj tidy_obj(std::string_view bytes, size_t most_sections, Notes& notes) {
  const std::string text = as_utf8(bytes);
  obj::Survey survey = obj::survey_of(text, most_sections);
  if (!survey.has_faces) {
    throw Error(Fault::input,
                "has no faces, so it is not an OBJ model or is cut short. Export it again.");
  }

  std::vector<Rewriter> rewriters;
  for (const obj::Section& section : survey.sections) rewriters.push_back({survey, section});
  parallel_for(rewriters.size(), 1, [&](size_t i) { rewriters[i].run(); });
  if (!std::ranges::all_of(rewriters, &Rewriter::stands_alone)) return tidy_obj(bytes, 1, notes);
  if (std::ranges::any_of(rewriters, &Rewriter::drops_alpha))
    notes.warn("unsupported", "Left out the alpha of vertex colours, which OBJ does not support.");
  const auto last_start = static_cast<size_t>(survey.last.whole.data() - text.data());
  check_ending(survey.last, text.find_first_of("\r\n", last_start) != std::string::npos, notes);

  TidyObj tidy{{}, std::vector<std::string>(survey.materials.size()), std::move(survey.libraries)};
  for (const auto& [name, index] : survey.materials) tidy.materials[index] = name;
  for (Rewriter& rewriter : rewriters) {
    tidy.sections.push_back(std::move(rewriter.text));
    tidy.topology += rewriter.topology;
  }
  return tidy;
}

}  // namespace vatbake::io
