#include "bake/settings/value.h"

#include <toml++/toml.h>

#include <sstream>

#include "io/text.h"
#include "sim/scene/error.h"

namespace vatbake::bake {
namespace {

/// Values from a file name their line, and those from the command line name their flag.
struct Origin {
  std::string name;
  io::Path folder;
  bool has_lines = false;
};

Value convert(const toml::node& node, const Origin& origin) {
  Value value{.where = origin.name, .folder = origin.folder};
  if (origin.has_lines) value.where += fmt::format(":{}", node.source().begin.line);
  if (const toml::table* table = node.as_table()) {
    value.type = Value::Type::table;
    for (const auto& [key, item] : *table)
      value.items.emplace_back(convert(item, origin)).key = key;
  } else if (const toml::array* list = node.as_array()) {
    value.type = Value::Type::list;
    for (const toml::node& item : *list) value.items.push_back(convert(item, origin));
  } else if (node.is_boolean()) {
    value.type = Value::Type::boolean;
    value.number = node.value_or(false) ? 1 : 0;
  } else if (node.is_number()) {
    value.type = Value::Type::number;
    value.number =
        node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.value_or(0.0);
  } else if (node.is_string()) {
    value.text = node.as_string()->get();
  } else {
    throw Error(Fault::usage, "{}: no setting takes a date or time. Put it in quotes.",
                value.where);
  }
  return value;
}

const char* advice_for(std::string_view toml_error) {
  if (toml_error.find("utf-8") != std::string_view::npos) return "Save it as UTF-8.";
  if (toml_error.find("escape") != std::string_view::npos)
    return "Write paths with /, or in single quotes.";
  return "Text goes in straight quotes, and numbers have a decimal point.";
}

std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c >= 0 && c < ' ' ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

}  // namespace

Value read_toml(const io::Path& path) {
  try {
    return convert(toml::parse(io::as_utf8(io::read_file(path))),
                   {path.string(), path.parent_path(), true});
  } catch (const toml::parse_error& error) {
    throw Error(Fault::usage, "{}:{}: this is not valid TOML. {}. {}", path.string(),
                error.source().begin.line, error.description(), advice_for(error.description()));
  } catch (const Error& error) {
    throw Error(Fault::usage, "{}", error.what());
  }
}

Value parse_argument(const std::string& text, const std::string& where) {
  Value plain{.text = text, .where = where};
  try {
    // TOML wants a digit before the point, and people do not.
    const toml::table table = toml::parse("value = " + (text.starts_with('.') ? "0" + text : text));
    const toml::node& node = table.at("value");
    if (node.is_date() || node.is_time() || node.is_date_time()) return plain;
    Value value = convert(node, {where});
    if (value.type != Value::Type::text) value.text = text;
    return value;
  } catch (const toml::parse_error&) {
    return plain;
  }
}

Value split_at_commas(const Value& value) {
  Value list{Value::Type::list};
  for (Value item : value.type == Value::Type::list ? value.items : std::vector{value}) {
    std::istringstream words(item.text + ",");
    while (std::getline(words >> std::ws, item.text, ',')) list.items.push_back(item);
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

}  // namespace vatbake::bake
