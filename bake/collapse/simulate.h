// The simulate stage: gives each piece its substance, and lets the building fall.
#pragma once

#include "bake/collapse/scenery.h"
#include "bake/fracture/dress.h"
#include "sim/collapse/collapse.h"

namespace vatbake::bake {

struct PieceRule {
  std::vector<std::string> names{"*"};
  std::vector<std::string> materials{"*"};
  std::optional<double> density;
  std::optional<double> friction;
  std::optional<double> bounce;
};

[[nodiscard]] Settings settings_of(PieceRule& rule);

/// `inside_name` is what the rules call the material of cut faces.
[[nodiscard]] std::vector<sim::Substance> substances_of(const Pieces& pieces,
                                                        const std::vector<PieceRule>& rules,
                                                        const std::string& inside_name,
                                                        Notes& notes);

[[nodiscard]] sim::Outcome simulate_pieces(const Pieces& pieces, const std::vector<Body>& bodies,
                                           const std::vector<Bond>& bonds,
                                           const std::vector<sim::Substance>& substances,
                                           const Scenery& scenery,
                                           const sim::CollapseSettings& settings,
                                           const sim::RunOptions& options, Notes& notes,
                                           const Progress& progress);

}  // namespace vatbake::bake
