// Decides what the pieces of a model are, and cuts it if it is not cut already.
#pragma once

#include "bake/fracture/inside.h"
#include "bake/job/source.h"
#include "bake/job/stages.h"
#include "sim/fracture/fracture.h"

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
  sim::RepairSettings repair;
  sim::ScatterSettings scatter;
  InsideSettings inside;
};

inline constexpr size_t usual_piece_count = 40;

[[nodiscard]] Settings settings_of(PieceSettings& pieces);

/// Sets a count or a split, if the job gave neither.
void choose_cut_or_split(PieceSettings& settings, const Source& source, Notes& notes);

/// The stages from the source to its pieces: split, repair and cut.
[[nodiscard]] Staged<Pieces> make_pieces(Staged<Source> source, const Job& job,
                                         const PieceSettings& settings, Context& context);

}  // namespace vatbake::bake
