// What a manifest records of a simulation of cloth. See docs/reference/format.md.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <vector>

#include "sim/cloth/report.h"

namespace vatbake::bake {

[[nodiscard]] nlohmann::ordered_json cloth_json(std::span<const sim::ClothReport> reports);

/// None if the manifest is of another command.
[[nodiscard]] std::vector<sim::ClothReport> cloth_in(const nlohmann::json& manifest);

/// Why the solve counts as failed, and what to do. Empty if it is sound.
[[nodiscard]] std::string cloth_problem(const sim::ClothReport& report);

}  // namespace vatbake::bake
