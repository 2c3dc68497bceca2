#include "io/obj/survey.h"

#include <fmt/core.h>

#include <set>
#include <utility>

namespace vatbake::io::obj {
namespace {

std::string unused_name(std::string_view wanted, std::set<std::string>& used) {
  std::string name(wanted);
  for (size_t copy = used.size(); !used.insert(name).second; ++copy)
    name = fmt::format("{}.{}", wanted, copy);
  return name;
}

}  // namespace

void VertexCounts::count(const Line& line) {
  (*this)[0] += line.keyword == "v" ? 1 : 0;
  (*this)[1] += line.keyword == "vt" ? 1 : 0;
  (*this)[2] += line.keyword == "vn" ? 1 : 0;
}

Survey survey_of(std::string_view text, size_t most_sections) {
  Survey survey{{{text}}};
  std::set<std::string> names;
  VertexCounts counts{};
  std::optional<size_t> material;
  std::optional<Section> next;  // it starts only if it has a face
  bool follows_face = false;
  for_each_line(text, 1, [&](const Line& line) {
    Section& section = survey.sections.back();
    survey.last = line;
    counts.count(line);
    if (line.keyword == "f") {
      survey.has_faces = follows_face = true;
      if (!next) return;
      section.text.remove_suffix(next->text.size());
      survey.sections.push_back(*std::exchange(next, std::nullopt));
    } else if (line.keyword == "v") {
      follows_face = false;
    } else if (line.keyword == "o") {
      const auto size = static_cast<size_t>(line.whole.data() - section.text.data());
      if (follows_face && size > text.size() / most_sections)
        next = {section.text.substr(size), line.number, survey.objects.size(), counts, material};
      survey.objects.push_back(unused_name(line.rest, names));
    } else if (line.keyword == "usemtl") {
      material = survey.materials.try_emplace(line.rest, survey.materials.size()).first->second;
    } else if (line.keyword == "mtllib" && !line.rest.empty()) {
      survey.libraries.emplace_back(line.rest);
    }
  });
  return survey;
}

}  // namespace vatbake::io::obj
