// Closes a game mesh. No triangle that has an area is lost or moved, except exact doubles.
#pragma once

#include <optional>

#include "sim/fracture/repair/tally.h"
#include "sim/fracture/shell/shell.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

enum class Holes { judge, cap, keep };

struct RepairSettings {
  Holes holes = Holes::judge;
  std::optional<double> sheet_thickness;  // m; by default to suit each sheet
  double hollow = 0;                      // m, the thickness of walls; 0 leaves solids solid
};

[[nodiscard]] Settings settings_of(RepairSettings& repair);

/// The whole model as it came, which a part of it is judged against.
struct WholeModel {
  TriangleTree triangles;
  double size = 0;  // m
};

/// One outer shell, with those of its hollows.
struct ClosedShell {
  Shell shell;
  bool was_open = false;
};

/// Overlapping shells stay apart. `mesh` is welded in place, and the shells' tags refer to it.
[[nodiscard]] std::vector<ClosedShell> closed_shells(Mesh& mesh, const WholeModel& whole,
                                                     const RepairSettings& settings, Tally& tally);

}  // namespace vatbake::sim
