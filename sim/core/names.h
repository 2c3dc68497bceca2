// Matching and mentioning the names of nodes, pieces and settings.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sim/core/notes.h"

namespace vatbake {

/// `*` stands for any run of characters and `?` for one byte. Case matters.
[[nodiscard]] bool matches(std::string_view pattern, std::string_view name);
[[nodiscard]] bool matches_any(std::span<const std::string> patterns, std::string_view name);

/// ASCII only, whatever the locale.
[[nodiscard]] std::string lower_case(std::string_view text);

/// Edits needed to turn one into the other, ignoring case. Swapping two neighbours is one edit.
[[nodiscard]] size_t edit_distance(std::string_view a, std::string_view b);

/// A sentence that offers the known names nearest to `name`, with a space before it.
[[nodiscard]] std::string did_you_mean(std::string_view name, std::span<const std::string> known);

/// Warns of each pattern of the setting `key` that matches none of `names`.
void check_patterns(std::string_view key, std::span<const std::string> patterns,
                    std::span<const std::string> names, Notes& notes);

/// For a message: `"a", "b", "c" and 9 more`.
[[nodiscard]] std::string some_of(std::span<const std::string> names);

/// For a message: `1 piece`, `2 pieces`.
[[nodiscard]] std::string counted(size_t count, std::string_view noun);

}  // namespace vatbake
