// Settings as text for people.
#pragma once

#include "bake/settings/setting.h"

namespace vatbake::bake {

/// A job file with every setting explained. Those in `chosen` are set, and the rest commented out.
[[nodiscard]] std::string job_template(std::string_view kind, const Settings& settings,
                                       std::span<const std::string> chosen);

/// A Markdown table.
[[nodiscard]] std::string reference_table(const Settings& settings);

}  // namespace vatbake::bake
