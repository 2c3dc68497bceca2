// Sections: pieces that move as one rigid body. Each piece still collides by itself, so a section
// can be split without building any shape, and the load on each of its pieces is known.
#pragma once

#include <span>

#include "sim/rigid/piece_body.h"

namespace vatbake::sim {

/// Where a body is now, whether it is in a section or not.
[[nodiscard]] btTransform transform_of(const PieceBody& body);
[[nodiscard]] btVector3 velocity_of(const PieceBody& body);

/// Takes a piece out of its section, if it is in one, with the motion that it has there.
void leave_section(PieceBody& piece);

/// Gives `section` these pieces, which are in no other, and their mass and momentum.
void form_section(PieceBody& section, std::span<PieceBody* const> pieces);

}  // namespace vatbake::sim
