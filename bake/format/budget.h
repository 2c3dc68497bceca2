// What a bake may cost the game. The manifest keeps it, so `verify` holds the bake to it too.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "io/files/files.h"

namespace vatbake::bake {

/// The limits; or, filled in, what a bake does cost.
struct Budget {
  std::optional<double> pieces;
  std::optional<double> triangles;
  std::optional<double> texture_bytes;
  std::optional<double> frames;
  std::optional<double> half_error;  // m
  std::optional<double> file_bytes;

  bool operator==(const Budget&) const = default;
};

/// Names each cost that is over its limit. Empty if none is.
[[nodiscard]] std::string overspending(const Budget& limits, const Budget& costs);

/// Fails with the exit code of a failed check. The message ends with `advice`.
void enforce_budget(const Budget& limits, const Budget& costs, const io::Path& result,
                    std::string_view advice = {});

[[nodiscard]] nlohmann::ordered_json json_of(const Budget& budget);
[[nodiscard]] Budget budget_from(const nlohmann::json& json);

}  // namespace vatbake::bake
