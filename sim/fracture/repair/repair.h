// Closes a game mesh. No triangle that has an area is lost or moved, except exact doubles.
#pragma once

#include <optional>

#include "sim/fracture/repair/tally.h"
#include "sim/fracture/shell.h"

namespace vatbake::sim {

enum class Holes { judge, cap, keep };

struct RepairSettings {
  Holes holes = Holes::judge;
  std::optional<double> sheet_thickness;  // m; by default to suit each sheet
  double hollow = 0;                      // m, the thickness of walls; 0 leaves solids solid
};

/// The whole model as it came, which a part of it is judged against.
struct Scenery {
  TriangleTree triangles;
  double size = 0;  // m
};

/// One outer shell, with those of its hollows.
struct Closed {
  Shell shell;
  bool was_open = false;
};

/// Overlapping shells stay apart. `mesh` is welded in place, and the shells' tags refer to it.
[[nodiscard]] std::vector<Closed> repair(Mesh& mesh, const Scenery& scenery,
                                         const RepairSettings& settings, Tally& tally);

}  // namespace vatbake::sim
