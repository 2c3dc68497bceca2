// The text files that are compiled in, and the filling of their blanks.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace vatbake::bake {

using EmbeddedFiles = std::map<std::string_view, std::string_view>;  // by path from bake/
using Blanks = std::map<std::string, std::string, std::less<>>;

[[nodiscard]] const EmbeddedFiles& embedded_files();

/// Replaces each {{name}} that `blanks` has. What is put in is not searched again.
[[nodiscard]] std::string filled(std::string_view text, const Blanks& blanks);

}  // namespace vatbake::bake
