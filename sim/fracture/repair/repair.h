// Closes a game mesh. No triangle that has an area is lost or moved, except exact doubles.
#pragma once

#include <optional>

#include "sim/fracture/repair/tally.h"
#include "sim/fracture/shell/block.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

enum class Holes { judge, cap, keep };

struct RepairSettings {
  Holes holes = Holes::judge;
  std::optional<double> sheet_thickness;  // m; by default to suit each sheet
  std::optional<double> hollow = 0;  // m, the thickness of walls; 0 is solid, and none picks one
};

[[nodiscard]] Settings settings_of(RepairSettings& repair);

/// The whole model as it came, which a part of it is judged against.
struct WholeModel {
  TriangleTree triangles;
  double size = 0;  // m
};

/// Opens a band that was capped into a disc, and thickens it instead, so that a hoop is a ring.
void open_up_band(ClosedShell& closed, const WholeModel& whole, const RepairSettings& settings);

/// Overlapping shells stay apart. `mesh` is welded in place, and the shells' tags refer to it.
/// `separations` are as for `stitch`.
[[nodiscard]] std::vector<ClosedShell> closed_shells(Mesh& mesh, const WholeModel& whole,
                                                     const RepairSettings& settings, Tally& tally,
                                                     std::span<const uint8_t> separations = {});

}  // namespace vatbake::sim
