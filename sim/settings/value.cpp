#include "sim/settings/value.h"

#include <fmt/core.h>

#include <charconv>
#include <sstream>

namespace vatbake {
namespace {

std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c >= 0 && c < ' ' ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

}  // namespace

Value split_at_commas(const Value& value) {
  Value list{Value::Type::list};
  for (Value item : value.type == Value::Type::list ? value.items : std::vector{value}) {
    if (item.type != Value::Type::text) {
      list.items.push_back(item);
      continue;
    }
    std::istringstream words(item.text + ",");
    while (std::getline(words >> std::ws, item.text, ',')) {
      const char* end = item.text.data() + item.text.size();
      const auto [stop, failure] = std::from_chars(item.text.data(), end, item.number);
      item.type = failure == std::errc() && stop == end ? Value::Type::number : Value::Type::text;
      list.items.push_back(item);
    }
  }
  return list;
}

std::string to_toml(const Value& value) {
  if (value.type == Value::Type::text) return in_quotes(value.text);
  if (value.type == Value::Type::number) return fmt::format("{:.12g}", value.number);
  if (value.type == Value::Type::boolean) return value.number != 0 ? "true" : "false";
  const bool is_table = value.type == Value::Type::table;
  std::string items;
  for (const Value& item : value.items) {
    items += (items.empty() ? "" : ", ") + (is_table ? item.key + " = " : "") + to_toml(item);
  }
  return is_table ? "{" + items + "}" : "[" + items + "]";
}

}  // namespace vatbake
