// Settings as text for people, and as JSON for the manifest.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "sim/settings/setting.h"

namespace vatbake::bake {

/// A job file with every setting explained. Those in `chosen` are set, and the rest commented out.
[[nodiscard]] std::string job_template(std::string_view kind, const Settings& settings,
                                       std::span<const std::string> chosen);

/// A Markdown table.
[[nodiscard]] std::string reference_table(const Settings& settings);

/// That table for the keys of a T, under a heading.
template <class T>
[[nodiscard]] std::string reference_section(const std::string& heading) {
  T defaults;
  return "\n### " + heading + "\n\n" + reference_table(settings_of(defaults));
}

/// Less the items of its tables that are not recorded.
[[nodiscard]] nlohmann::ordered_json recorded_json(const Value& value);

/// The current values of the settings that shape the result, by key.
[[nodiscard]] nlohmann::ordered_json recorded_values(const Settings& settings);

}  // namespace vatbake::bake
