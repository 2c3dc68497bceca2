// Completes a model's bonds, so that every piece has a path to the ground.
#pragma once

#include "sim/scene/body.h"
#include "sim/scene/bond.h"

namespace vatbake::sim {

/// In a bond, the second piece is this where it is the ground or a pinned piece.
inline constexpr uint32_t fixed_piece = ~uint32_t{0};

enum class Role : uint8_t { bears, is_pinned, takes_no_part };

/// Adds a bond for each piece that stands on the ground, and one for each part that floats, to the
/// piece that is nearest it. Things closer than `touching` metres are taken to touch.
[[nodiscard]] std::vector<Bond> with_supports(std::span<const Bond> bonds,
                                              std::span<const Body> bodies,
                                              std::span<const Role> roles, double ground_level,
                                              double touching);

}  // namespace vatbake::sim
