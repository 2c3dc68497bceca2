// Places the sites that pieces form round.
#pragma once

#include <optional>

#include "sim/fracture/shell/block.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

enum class Spread { mixed, volume, surface };
enum class Channel { none, red, green, blue, alpha };

struct ScatterSettings {
  Spread over = Spread::mixed;
  double variety = 1;  // of the sizes of stone; 0 is even
  Channel paint = Channel::none;
  size_t paint_set = 0;
  std::optional<Vec3> impact;
  std::optional<double> impact_radius;  // m
  double contrast = 20;  // how many times as dense sites are at full paint, or at the impact
  double stretch = 1;    // of cells, along the axis; above 1 gives splinters, and below it slabs
  Vec3 stretch_axis{0, 1, 0};
};

[[nodiscard]] Settings settings_of(ScatterSettings& scatter);

struct Site {
  Vec3 position;
  double density = 1;  // against that of plain parts
  uint32_t shell_index = 0;
};

/// `count` sites, of which any first few are a fair sample too. `source` has the paint.
[[nodiscard]] std::vector<Site> scatter(std::span<const ClosedShell> shells, const Mesh& source,
                                        size_t count, const ScatterSettings& settings,
                                        uint64_t seed);

}  // namespace vatbake::sim
