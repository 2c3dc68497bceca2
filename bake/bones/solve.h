// The solve stage: runs the graph over every clip that is to be baked.
#pragma once

#include "bake/bones/graph.h"

namespace vatbake::bake {

struct SolvedClips {
  std::vector<BakedClip> clips;
  std::vector<sim::Guide> guides;  // those that are the same in every clip
};

/// The graph with its recorded tables and its ground read in.
[[nodiscard]] Graph read_side_files(Graph graph, io::Inputs& inputs, Notes& notes);

/// A graph with no nodes is refused, unless the job makes clips or `changes_clips` in another way.
[[nodiscard]] SolvedClips solve_clips(const io::ModelFile& file, const io::Path& input, Graph graph,
                                      bool changes_clips, uint64_t seed,
                                      const std::optional<double>& max_memory, Notes& notes,
                                      const Progress& progress);

}  // namespace vatbake::bake
