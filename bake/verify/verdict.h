// What `verify` found.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bake/format/bake.h"

namespace vatbake::bake {

enum class Status { ok, warning, fault };

struct Check {
  std::string name;  // stable, for scripts
  Status status = Status::ok;
  std::string detail;
};

struct Verdict {
  Manifest manifest;
  std::vector<Check> checks;
  std::optional<double> half_error;  // m, of the worst vertex, if an engine halves the textures
  size_t skeletal_clips = 0;         // that `bones` baked; such a result has no textures
  std::optional<double> distance;    // m, from a bake that it was compared with

  [[nodiscard]] const Check* first_fault() const {
    const auto fault = std::ranges::find(checks, Status::fault, &Check::status);
    return fault == checks.end() ? nullptr : &*fault;
  }
};

/// A fault with this problem, or if there is none, a pass that says what held.
[[nodiscard]] inline Check judged(std::string name, std::string problem, std::string if_sound) {
  if (problem.empty()) return {std::move(name), Status::ok, std::move(if_sound)};
  return {std::move(name), Status::fault, std::move(problem)};
}

/// As `judged`, but a problem is only a warning.
[[nodiscard]] inline Check warned(std::string name, const std::string& problem,
                                  std::string if_sound) {
  Check check = judged(std::move(name), problem, std::move(if_sound));
  if (check.status == Status::fault) check.status = Status::warning;
  return check;
}

}  // namespace vatbake::bake
