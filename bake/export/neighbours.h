// Keeps a bake clear of the other bakes in its folder.
#pragma once

#include "bake/export/destination.h"

namespace vatbake::bake {

/// The name of the bake's own folder in a kit: its identifier, and a hash too if another bake has
/// that. It stays the same from one bake to the next.
[[nodiscard]] std::string kit_id(const Destination& destination);

/// Fails if another bake's manifest lists the file.
void check_unclaimed(const io::Path& path, const Destination& destination);

}  // namespace vatbake::bake
