// JSON text that came from outside.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace vatbake::io {

/// `kind` says what the file should have been, for the error.
[[nodiscard]] nlohmann::json parse_json(std::string_view text, std::string_view kind);

/// The array under `key`, or an empty one.
[[nodiscard]] const nlohmann::json& list_in(const nlohmann::json& object, const char* key);

/// The exception's message without the library's code before it.
[[nodiscard]] std::string_view reason_of(const std::exception& json_error);

/// JSON holds only UTF-8, and old models do not. Stray bytes become U+FFFD.
[[nodiscard]] std::string valid_utf8(const std::string& text);

}  // namespace vatbake::io
