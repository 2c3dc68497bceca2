// Values from TOML: job files, and what is typed on the command line.
#pragma once

#include "io/files/inputs.h"
#include "sim/settings/value.h"

namespace vatbake::bake {

/// The file as one table.
[[nodiscard]] Value read_toml(const io::Path& path, io::Inputs& inputs);

/// The same for its text.
[[nodiscard]] Value parse_toml(std::string_view text, const io::Path& path);

/// A TOML value if `text` is one, and otherwise the text itself, so that shells need no quotes.
[[nodiscard]] Value parse_argument(const std::string& text, const std::string& where);

}  // namespace vatbake::bake
