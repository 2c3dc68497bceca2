// The samples' models. Each has a folder here, with its generator and its job file.
#pragma once

#include "sim/scene/model.h"

namespace vatbake::samples {

/// A two-arch bridge that is already in pieces: one node a brick.
[[nodiscard]] Model bridge();

/// A skinned character with things that should swing, and the clips idle, run and attack.
[[nodiscard]] Model warrior();

/// A person with the poses and clips for a lean, a grind and a fall.
[[nodiscard]] Model acrobat();

/// A dog whose paws are parented to IK controls, with a tail, two ears, and a walk that travels.
[[nodiscard]] Model hound();

/// A small dragon with nine still poses, and no other animation.
[[nodiscard]] Model flyer();

/// A flag with a cross, on a pole.
[[nodiscard]] Model flag();

/// A person with a cape that has no bones, and the clips idle, run and leap.
[[nodiscard]] Model cape();

/// A person with a long skirt that has no bones, and the clips idle, run and twirl.
[[nodiscard]] Model skirt();

/// Loose bricks, a ball that swings through them, and a socket.
[[nodiscard]] Model wall();

/// A casement window with four clear panes.
[[nodiscard]] Model window();

/// A wooden gate between brick piers.
[[nodiscard]] Model gate();

/// An uncut game mesh of overlapping, open parts.
[[nodiscard]] Model watchtower();

}  // namespace vatbake::samples
