#include "bake/pieces.h"
#include "bake/settings/codecs.h"
#include "sim/scene/limits.h"
#include "sim/scene/names.h"

namespace vatbake::bake {
namespace {

using namespace codec;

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

Settings repair_settings(sim::RepairSettings& repair) {
  return {
      {"repair.holes", "", repair.holes, choice<sim::Holes>({"auto", "cap", "keep"}),
       "A hole is capped, or kept open by giving its shell thin walls. By default it is capped "
       "unless that would cover a window or a surface in view. With keep, no cap may be in view."},
      {"repair.sheet_thickness", "", repair.sheet_thickness, or_auto(number(1e-5, far, metres)),
       "Of flags, roof planes and thin walls. By default to suit each, and at most 1.5% of the "
       "model's size."},
      {"repair.hollow", "--hollow", repair.hollow, number(0, far, metres),
       "Gives solids walls this thick, round a hollow. 0 leaves them solid."},
  };
}

Settings scatter_settings(sim::ScatterSettings& scatter) {
  const auto is_not_zero = [](const Vec3& axis) { return axis != Vec3(0); };
  return {
      {"scatter.over", "", scatter.over, choice<sim::Spread>({"volume", "surface"}),
       "Where pieces' centres lie. The surface gives small pieces on details, and wedges within."},
      {"scatter.paint", "", scatter.paint,
       choice<sim::Channel>({"none", "red", "green", "blue", "alpha"}),
       "The channel of vertex colour that is painted toward 1 where pieces are to be small."},
      {"scatter.paint_set", "", scatter.paint_set, whole<size_t>(0, 7),
       "The colour set that holds the paint."},
      {"scatter.impact", "", scatter.impact, or_none(vec3(-far, far, metres)),
       "A point round which pieces are small."},
      {"scatter.impact_radius", "", scatter.impact_radius, or_auto(number(1e-4, far, metres)),
       "How far that reaches. By default 15% of the model's size."},
      {"scatter.contrast", "", scatter.contrast, number(0.001, 1000),
       "How many times as many pieces there are at full paint, or at the impact."},
      {"scatter.stretch", "", scatter.stretch, number(0.05, 20),
       "Lengthens pieces along an axis. Above 1 gives splinters, and below 1 slabs."},
      {"scatter.stretch_axis", "", scatter.stretch_axis,
       such_that(vec3(-far, far), "not all 0", is_not_zero), "That axis."},
  };
}

Settings inside_settings(PieceSettings& pieces) {
  InsideMaterial& inside = pieces.inside;
  return {
      {"inside.material", "", inside.name, text(),
       "The name of the material of cut faces. If the model has one of that name, it is used."},
      {"inside.color", "", inside.color, or_auto(vec3(0, 1)),
       "Linear RGB. By default red, so that mistakes show, or white if there is an image."},
      Setting("inside.image", "", inside.image, or_none(path()), "A tiling image for its colour.")
          .unrecorded(),
      {"inside.uv_density", "", pieces.fracture.inside.uv_density, number(1e-4, 1e4),
       "Repeats of the image in a metre."},
  };
}

}  // namespace

Settings piece_settings(PieceSettings& pieces) {
  const Settings own{
      {"pieces", "--pieces", pieces.count, or_auto(whole<size_t>(1, piece_limit.most)),
       "Fracture into this many; by default 40. With neither this nor split, collapse takes a "
       "model of eight or more mesh nodes as cut."},
      {"split", "--split", pieces.split,
       or_auto(converted<Split>(R"("nodes", "islands" or "uv:0" to "uv:7")", text(), parse_split,
                                split_text)),
       "For a model that is already cut: a piece is a mesh node, a connected surface, or all that "
       "shares one value of a UV set. With pieces too, those are cut further."},
      {"keep", "--keep", pieces.keep, patterns(),
       "Mesh nodes that a fracture leaves whole, such as a door or a bell. Each counts as a "
       "piece."},
  };
  return joined({own, repair_settings(pieces.fracture.repair),
                 scatter_settings(pieces.fracture.scatter), inside_settings(pieces)});
}

}  // namespace vatbake::bake
