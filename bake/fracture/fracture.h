// `vatbake fracture`: the cut alone, as a glb with one node a piece.
#pragma once

#include "bake/format/budget.h"
#include "bake/fracture/pieces.h"
#include "sim/scene/bond.h"

namespace vatbake::bake {

struct FractureJob : Job {
  PieceSettings pieces;
  Budget budget;
  bool lists_bonds = false;  // in the report
};

struct FractureReport {
  size_t pieces = 0;
  size_t source_triangles = 0;
  size_t triangles = 0;
  size_t vertices = 0;
  std::vector<std::string> names;
  std::vector<MadeOf> made_of;
  std::vector<Bond> bonds;
};

[[nodiscard]] Settings settings_of(FractureJob& job);

[[nodiscard]] FractureReport run_fracture(FractureJob job, Context& context);

}  // namespace vatbake::bake
