// A setting is declared once, bound to a field whose initial value is its default. Job files,
// flags, --set, init, the manifest and the reference page all work from that declaration.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "sim/settings/value.h"

namespace vatbake {

/// How a T is spelled, and which are allowed.
template <class T>
struct Codec {
  std::string allowed;  // completes "it must be ..."
  std::function<std::optional<T>(const Value&)> read;
  std::function<Value(const T&)> write;
  std::vector<std::string> choices;  // if it is one of a few words
};

struct Setting {
  std::string key;   // "sweep.duration"
  std::string flag;  // its names with commas between, MODEL for a positional argument, or empty
  std::string help;
  std::string allowed;
  std::vector<std::string> choices;
  std::function<bool(const Value&)> set;  // false if the value is not allowed
  std::function<Value()> get;
  bool shapes_result = true;  // and so is recorded in the manifest
  std::string example;        // TOML, for a setting whose default shows nothing of its form

  template <class T>
  Setting(std::string its_key, std::string its_flag, T& field, const Codec<T>& codec,
          std::string its_help)
      : key(std::move(its_key)),
        flag(std::move(its_flag)),
        help(std::move(its_help)),
        allowed(codec.allowed),
        choices(codec.choices),
        set([&field, read = codec.read](const Value& value) {
          std::optional<T> given = read(value);
          if (given) field = std::move(*given);
          return given.has_value();
        }),
        get([&field, write = codec.write] { return write(field); }) {}

  /// With no flag, as every setting in sim/ is declared.
  template <class T>
  Setting(std::string its_key, T& field, const Codec<T>& codec, std::string its_help)
      : Setting(std::move(its_key), "", field, codec, std::move(its_help)) {}

  [[nodiscard]] Setting unrecorded() const;
  [[nodiscard]] Setting shown_as(std::string toml) const;
};

using Settings = std::vector<Setting>;

/// The lists, one after another.
[[nodiscard]] Settings joined(std::initializer_list<Settings> lists);

using KeyAndFlag = std::pair<std::string_view, std::string_view>;

/// Gives flags to settings that were declared without them.
[[nodiscard]] Settings with_flags(Settings settings, std::initializer_list<KeyAndFlag> flags);

/// Has each setting add its key to `given` when it is set.
[[nodiscard]] Settings noting(Settings settings, std::set<std::string>& given);

/// Sets the setting at `key`, or if `value` is a table, those below it. Nothing is clamped: an
/// unknown key or a value out of range is an error that says where it was given.
void apply(const Settings& settings, const std::string& key, const Value& value);

/// The current values, as one table with dotted keys.
[[nodiscard]] Value current_values(const Settings& settings);

/// Those of them that differ from their namesakes in `defaults`.
[[nodiscard]] Value changed_values(const Settings& settings, const Settings& defaults);

}  // namespace vatbake
