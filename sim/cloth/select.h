// Picks the meshes of a model that are cloth, and those that it stays out of.
#pragma once

#include "sim/cloth/settings.h"
#include "sim/core/notes.h"
#include "sim/scene/model.h"

namespace vatbake::sim {

/// The cloth's nodes, each with a mesh of its own. Cloth that is picked by material is moved to a
/// new node. Fails if nothing is picked.
[[nodiscard]] std::vector<size_t> select_cloth(Model& model, const GarmentSettings& settings,
                                               Notes& notes);

/// The other mesh nodes, less those that a character holds, unless the settings name some.
[[nodiscard]] std::vector<size_t> select_body(const Model& model, std::span<const size_t> cloth,
                                              const GarmentSettings& settings, Notes& notes);

}  // namespace vatbake::sim
