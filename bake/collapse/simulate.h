// The simulate stage: gives each piece its substance, and lets the building fall.
#pragma once

#include "bake/collapse/scenery.h"
#include "bake/fracture/dress.h"
#include "bake/job/stages.h"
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

/// The results of the stages that make up a building, as one argument of a later stage.
struct StagedBuilding {
  Staged<Pieces> pieces;
  Staged<std::vector<Body>> bodies;
  Staged<std::vector<Bond>> bonds;
  Staged<std::vector<sim::Substance>> substances;
  Staged<Scenery> scenery;

  [[nodiscard]] std::string key() const;
  [[nodiscard]] sim::Building building() const;
};

[[nodiscard]] sim::Outcome simulate_pieces(const StagedBuilding& staged,
                                           const sim::CollapseSettings& settings,
                                           const sim::RunOptions& options, Notes& notes,
                                           const Progress& progress);

}  // namespace vatbake::bake
