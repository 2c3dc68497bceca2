// What a collapse takes from its files besides pieces: colliders and sockets.
#pragma once

#include "bake/collapse_job.h"

namespace vatbake::bake {

struct Scenery {
  std::vector<Part> colliders;  // where their animation starts
  size_t own_colliders = 0;     // the first so many are the model's
  std::vector<Body> bodies;
  Motion motion;
  std::vector<Socket> sockets;  // not yet bound to pieces
};

/// Reads the model, and takes its colliders out of the source.
[[nodiscard]] Source read_with_scenery(const CollapseJob& job, Scenery& scenery, Notes& notes);

/// Binds each socket to the piece whose surface is nearest.
void bind_sockets(std::span<Socket> sockets, std::span<const Part> pieces);

}  // namespace vatbake::bake
