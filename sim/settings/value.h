// A value from a job file or the command line, which remembers where it came from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vatbake {

struct Value {
  enum class Type { text, number, boolean, list, table };

  Type type = Type::text;
  std::string text;   // from the command line, also how a number or boolean was spelled
  double number = 0;  // 0 or 1 for a boolean
  std::vector<Value> items;
  std::string key;          // within a table
  std::string where;        // "tower.toml:12", or a flag
  std::string folder;       // what a path is relative to
  bool is_recorded = true;  // in the manifest
};

/// A flat list of the words and numbers in a text, or in each text of a list.
[[nodiscard]] Value split_at_commas(const Value& value);

/// On one line.
[[nodiscard]] std::string to_toml(const Value& value);

}  // namespace vatbake
