#include "bake/job/toml.h"

#include <toml++/toml.h>

#include "io/files/text.h"
#include "sim/core/error.h"

namespace vatbake::bake {
namespace {

/// Values from a file name their line, and those from the command line name their flag.
struct Origin {
  std::string name;
  io::Path folder;
  bool has_lines = false;
};

Value convert(const toml::node& node, const Origin& origin) {
  Value value{.where = origin.name, .folder = origin.folder.string()};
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

}  // namespace

Value parse_toml(std::string_view text, const io::Path& path) {
  try {
    return convert(toml::parse(text), {path.string(), path.parent_path(), true});
  } catch (const toml::parse_error& error) {
    throw Error(Fault::usage, "{}:{}: this is not valid TOML. {}. {}", path.string(),
                error.source().begin.line, error.description(), advice_for(error.description()));
  }
}

Value read_toml(const io::Path& path, io::Inputs& inputs) {
  try {
    return parse_toml(io::as_utf8(inputs.read(path)), path);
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

}  // namespace vatbake::bake
