// What would bring a bake under its byte budgets, found by trying each way.
#pragma once

#include "bake/export/destination.h"

namespace vatbake::bake {

/// Sentences, each with a space before it. Empty if no byte budget is passed. `settings` are those
/// that the manifest records.
[[nodiscard]] std::string size_advice(const Bake& bake, const nlohmann::ordered_json& settings,
                                      const Destination& destination, const Budget& costs);

}  // namespace vatbake::bake
