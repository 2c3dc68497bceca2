// Joins neighbouring chains into a sheet, as for a skirt or a cape.
#pragma once

#include "sim/bones/settings.h"

namespace vatbake::sim {

struct Sheet {
  std::vector<Rod> rungs;  // across the surface, too close together for a collider to pass
  std::vector<Tie> ties;
};

/// `rods` has the axis of each link, and `rest` has its body. The chains may come in any order.
/// `thinnest` is the radius of the thinnest collider, in metres.
[[nodiscard]] Sheet sheet_of(std::span<const Link> links, std::span<const Rod> rods,
                             std::span<const BodyState> rest, const Dynamics& node,
                             double thinnest);

}  // namespace vatbake::sim
