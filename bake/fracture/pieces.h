// Decides what the pieces of a model are, and cuts it if it is not cut already.
#pragma once

#include "bake/fracture/dress.h"
#include "bake/fracture/placed_cuts.h"
#include "bake/job/source.h"
#include "sim/fracture/fracture.h"
#include "sim/fracture/patterns/pattern.h"

namespace vatbake::bake {

/// How to find the pieces of a model that is already cut.
struct Split {
  enum class By { nodes, islands, uv };
  By by = By::nodes;
  size_t uv_set = 0;

  /// As a job spells it.
  [[nodiscard]] std::string key() const;
};

struct PieceSettings {
  std::optional<size_t> count;
  std::optional<Split> split;
  std::vector<std::string> keep;
  std::vector<std::string>
      apart;  // nodes that share no piece with another; the job does not set it
  sim::MadeOfSettings made_of;
  sim::RepairSettings repair;
  std::vector<CutSettings> cuts;
  sim::PatternSettings pattern;
  DressSettings dress;
};

[[nodiscard]] Settings settings_of(PieceSettings& pieces);

/// The model's meshes, and all else that its pieces are made from.
struct PieceInput {
  Staged<Source> source;
  std::optional<Split> split;
  bool is_cut_here = false;
  Staged<std::vector<sim::PlacedCut>> cuts;
  Staged<std::optional<Image>> inside_image;
};

/// If the job neither cuts nor splits, one that `may_be_cut_already` is judged by its parts.
[[nodiscard]] PieceInput read_piece_input(Staged<Source> source, const Job& job,
                                          const PieceSettings& settings, bool may_be_cut_already,
                                          Context& context);

/// The stages from the source to its pieces: split, repair and cut.
[[nodiscard]] Staged<Pieces> make_pieces(PieceInput& input, const Job& job,
                                         const PieceSettings& settings, Context& context);

}  // namespace vatbake::bake
