// Decides what the pieces of a model are, and cuts it if it is not cut already.
#pragma once

#include "bake/source.h"
#include "sim/fracture/fracture.h"

namespace vatbake::bake {

struct Split {
  enum class By { nodes, islands, uv };
  By by = By::nodes;
  size_t uv_set = 0;
};

struct InsideMaterial {
  std::string name = "inside";
  std::optional<Vec3> color;  // linear RGB
  std::optional<io::Path> image;
};

struct PieceSettings {
  std::optional<size_t> count;
  std::optional<Split> split;
  std::vector<std::string> keep;
  sim::FractureSettings fracture;
  InsideMaterial inside;
};

inline constexpr size_t usual_piece_count = 40;

[[nodiscard]] Settings piece_settings(PieceSettings& pieces);

/// The source with pieces for parts, and with the inside's material and image if it was cut.
[[nodiscard]] Source make_pieces(Source source, const Job& job, PieceSettings settings,
                                 Notes& notes, const Progress& progress);

}  // namespace vatbake::bake
