// Nodes that are made automatically: from --chain, a VRM's spring bones, and bones' names.
#pragma once

#include "bake/bones/graph.h"
#include "io/import/springs.h"
#include "sim/pose/rig.h"

namespace vatbake::bake {

/// Springy, and with no gravity, so that at rest it has exactly its animated shape.
[[nodiscard]] GraphNode tail_node(const std::string& chain);

/// Adds a node for each spring joint, and the colliders that they use.
void add_springs(const io::Springs& springs, const sim::Rig& rig, Graph& graph);

/// A run of bones that looks as if it should swing.
struct LikelyChain {
  std::string root;
  std::string chain;  // ROOT:TIP
  std::string_view feel;
};

[[nodiscard]] std::vector<LikelyChain> likely_chains(const sim::Rig& rig);

/// The likely chains of a model, as the text of a job file's colliders and nodes.
[[nodiscard]] std::string proposed_nodes(const io::Path& model, Notes& notes);

}  // namespace vatbake::bake
