#include "bake/pieces.h"

#include "bake/settings/codecs.h"
#include "sim/fracture/split.h"
#include "sim/scene/limits.h"
#include "sim/scene/names.h"

namespace vatbake::bake {
namespace {

std::optional<Split> parse_split(const std::string& text) {
  if (text == "nodes") return Split{Split::By::nodes};
  if (text == "islands") return Split{Split::By::islands};
  if (!matches("uv:?", text) || text[3] < '0' || text[3] > '7') return std::nullopt;
  return Split{Split::By::uv, static_cast<size_t>(text[3] - '0')};
}

std::string split_text(const Split& split) {
  if (split.by == Split::By::uv) return fmt::format("uv:{}", split.uv_set);
  return split.by == Split::By::nodes ? "nodes" : "islands";
}

}  // namespace

Settings piece_settings(PieceSettings& pieces) {
  using namespace codec;
  return {
      {"split", "--split", pieces.split,
       or_auto(converted<Split>(R"("nodes", "islands" or "uv:0" to "uv:7")", text(), parse_split,
                                split_text)),
       "For a model that is already cut: a piece is a mesh node, a connected surface, or all that "
       "shares one value of a UV set."},
  };
}

std::vector<Part> make_pieces(std::vector<Part> parts, const PieceSettings& settings,
                              Notes& notes) {
  const Split split = settings.split.value_or(Split());
  if (!settings.split)
    notes.info("taken_as_cut",
               fmt::format("Taking the {} as pieces.", counted(parts.size(), "mesh node")),
               parts.size());
  if (split.by == Split::By::islands) parts = sim::split_islands(parts);
  if (split.by == Split::By::uv) parts = sim::split_by_uv(parts, split.uv_set);
  if (parts.empty())
    throw Error(Fault::input, "has no triangles of any size. Export it with its meshes.");
  enforce(piece_limit, parts.size());
  return parts;
}

}  // namespace vatbake::bake
