#include "io/files/json.h"

#include <nlohmann/json.hpp>

#include "sim/core/error.h"

namespace vatbake::io {
namespace {

using Json = nlohmann::json;

constexpr int deepest_nesting = 200;  // copying a document recurses, and would overflow the stack

/// Parsing with a callback could tell the depth too, but takes quadratic time on long arrays.
bool nests_too_deeply(const Json& json, int depth) {
  if (!json.is_structured()) return false;
  if (depth > deepest_nesting) return true;
  for (const Json& child : json) {  // NOLINT(readability-use-anyofallof)
    if (nests_too_deeply(child, depth + 1)) return true;
  }
  return false;
}

}  // namespace

Json parse_json(std::string_view text, std::string_view kind) {
  try {
    Json json = Json::parse(text);
    if (nests_too_deeply(json, 0)) {
      throw Error(Fault::input, "is not a {}: its JSON nests more than {} deep.", kind,
                  deepest_nesting);
    }
    return json;
  } catch (const Json::exception& error) {
    const std::string_view reason = reason_of(error);
    throw Error(Fault::input, "is not a {}, or is cut short: JSON {}. Write or copy it again.",
                kind, reason.substr(0, reason.find(':')));
  }
}

const Json& list_in(const Json& object, const char* key) {
  static const Json none = Json::array();
  const auto entry = object.find(key);
  return entry != object.end() && entry->is_array() ? *entry : none;
}

std::string_view reason_of(const std::exception& json_error) {
  const std::string_view message = json_error.what();
  return message.substr(message.find(' ') + 1);
}

std::string valid_utf8(const std::string& text) {
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace vatbake::io
