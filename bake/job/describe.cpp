#include "bake/job/describe.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace vatbake::bake {
namespace {

constexpr size_t comment_width = 88;

std::string as_comment(std::string_view text) {
  std::string comment;
  while (!text.empty()) {
    size_t end = std::min(text.find('\n'), text.size());
    if (end > comment_width) end = std::min(text.rfind(' ', comment_width), end);
    comment += fmt::format("# {}\n", text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return comment;
}

std::string table_name_of(const Setting& setting) {
  const size_t dot = setting.key.find('.');
  return dot == std::string::npos ? "" : setting.key.substr(0, dot);
}

std::string describe(const Setting& setting, bool is_chosen) {
  const std::string name = setting.key.substr(setting.key.find('.') + 1);
  const std::string line = fmt::format("{} = {}", name, to_toml(setting.get()));
  const std::string about = as_comment(fmt::format("{} Takes {}.", setting.help, setting.allowed));
  if (is_chosen) return about + line + "\n";
  return about + as_comment(setting.example.empty() ? line : setting.example);
}

std::string table_cell(std::string_view text) {
  std::string cell;
  for (const char c : text) {
    if (std::string_view("|*<\\").find(c) != std::string_view::npos) cell += '\\';
    cell += c;
  }
  return cell;
}

}  // namespace

std::string job_template(std::string_view kind, const Settings& settings,
                         std::span<const std::string> chosen) {
  std::string text = fmt::format(
      "# Run with: vatbake {0} --job THIS_FILE\n# Paths are relative to this file.\nkind = "
      "\"{0}\"\n",
      kind);
  std::vector<std::string> tables{""};  // TOML needs the keys of no table first
  for (const Setting& setting : settings) {
    if (std::ranges::count(tables, table_name_of(setting)) == 0)
      tables.push_back(table_name_of(setting));
  }
  for (const std::string& table : tables) {
    if (!table.empty()) text += fmt::format("\n[{}]\n", table);
    for (const Setting& setting : settings) {
      if (table_name_of(setting) == table)
        text += "\n" + describe(setting, std::ranges::count(chosen, setting.key) > 0);
    }
  }
  return text;
}

std::string reference_table(const Settings& settings) {
  const bool has_flags =
      std::ranges::any_of(settings, [](const Setting& s) { return !s.flag.empty(); });
  std::string text = has_flags
                         ? "| Key | Flag | Default | Allowed | Meaning |\n|---|---|---|---|---|\n"
                         : "| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n";
  for (const Setting& setting : settings) {
    text += fmt::format("| `{}` |", setting.key);
    if (has_flags) text += setting.flag.empty() ? "  |" : " `" + setting.flag + "` |";
    text += fmt::format(" `{}` | {} | {} |\n", to_toml(setting.get()), table_cell(setting.allowed),
                        table_cell(setting.help));
  }
  return text;
}

nlohmann::ordered_json recorded_json(const Value& value) {
  if (value.type == Value::Type::text) return value.text;
  // By way of text, which drops the noise that radians leave in degrees.
  if (value.type == Value::Type::number || value.type == Value::Type::boolean)
    return nlohmann::ordered_json::parse(to_toml(value));
  nlohmann::ordered_json json = value.type == Value::Type::list ? nlohmann::ordered_json::array()
                                                                : nlohmann::ordered_json::object();
  for (const Value& item : value.items) {
    if (item.is_recorded)
      (json.is_array() ? json.emplace_back() : json[item.key]) = recorded_json(item);
  }
  return json;
}

nlohmann::ordered_json recorded_values(const Settings& settings) {
  return recorded_json(current_values(settings));
}

}  // namespace vatbake::bake
