// Sorts a sheet's triangles into batches for the vector code.
#pragma once

#include "sim/cloth/proxy/sheet.h"
#include "sim/cloth/solver/batches.h"

namespace vatbake::sim {

/// `rest` and `inverse_masses` have one entry for each point. Unused lanes work on `spare`, which
/// is a further point with no mass.
[[nodiscard]] std::vector<TriangleBatch> batches_of(std::span<const Face> faces,
                                                    std::span<const Vec3> rest,
                                                    std::span<const float> inverse_masses,
                                                    uint32_t spare);

/// Records the triangles' sides as a tick starts. `places` includes the spare points.
void start_tick(std::span<TriangleBatch> batches, std::span<const Vec3> places);

}  // namespace vatbake::sim
