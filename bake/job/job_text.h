// Changes one setting in the text of a job file, and leaves its comments, order and layout alone.
#pragma once

#include <optional>

#include "sim/settings/value.h"

namespace vatbake::bake {

/// What a table of TOML has under a dotted key.
[[nodiscard]] const Value* value_at(const Value& table, std::string_view key);

/// With no value, the key is taken out. `text` must be valid TOML.
[[nodiscard]] std::string with_setting(std::string text, const std::string& key,
                                       const std::optional<Value>& value);

}  // namespace vatbake::bake
