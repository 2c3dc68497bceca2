// A first quick pass over an OBJ file. It finds all that a line's meaning takes from earlier lines,
// so that sections of the file can then be read side by side.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "io/obj/lines.h"

namespace vatbake::io::obj {

/// How many positions, UVs and normals there have been.
struct VertexCounts : std::array<size_t, 3> {
  void count(const Line& line);
};

/// Some whole objects, and how things stand where they start.
struct Section {
  std::string_view text;
  size_t first_line = 1;
  size_t first_object = 0;
  VertexCounts before{};
  std::optional<size_t> material;
};

struct Survey {
  std::vector<Section> sections;
  std::vector<std::string> objects;              // no two have one name
  std::map<std::string_view, size_t> materials;  // numbered in order of first use
  std::vector<std::string> libraries;
  bool has_faces = false;
  Line last;
};

/// The sections are about equal in size.
[[nodiscard]] Survey survey_of(std::string_view text, size_t most_sections);

}  // namespace vatbake::io::obj
