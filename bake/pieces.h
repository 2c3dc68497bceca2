// Decides what the pieces of a model are.
#pragma once

#include "bake/source.h"

namespace vatbake::bake {

struct Split {
  enum class By { nodes, islands, uv };
  By by = By::nodes;
  size_t uv_set = 0;
};

struct PieceSettings {
  std::optional<Split> split;
};

[[nodiscard]] Settings piece_settings(PieceSettings& pieces);

[[nodiscard]] std::vector<Part> make_pieces(std::vector<Part> parts, const PieceSettings& settings,
                                            Notes& notes);

}  // namespace vatbake::bake
