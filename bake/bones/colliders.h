// Fits a graph to one rig: drops what is optional and missing, and makes the fitted colliders.
#pragma once

#include "bake/bones/job.h"

namespace vatbake::bake {

/// Takes out the chains, bones and colliders that are optional, and that the rig lacks.
void drop_missing(Graph& graph, const sim::Rig& rig, Notes& notes);

/// Fills the graph's surroundings from its colliders, and from the nodes that are named as such.
void place_colliders(Graph& graph, const sim::Rig& rig);

/// The bones that a dynamics node moves, on both sides if it is mirrored. None for any other node.
[[nodiscard]] std::vector<size_t> swinging_bones(const GraphNode& node, const sim::Rig& rig);

}  // namespace vatbake::bake
