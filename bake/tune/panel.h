// A job's settings, as the page's panel shows them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "bake/tune/draft.h"

namespace vatbake::bake {

/// The main dials first. `chosen` has the values that the bake used, which a preset may have filled
/// in; without it they are those of the draft.
[[nodiscard]] nlohmann::ordered_json panel_json(const Draft& draft,
                                                const std::optional<Value>& chosen);

}  // namespace vatbake::bake
