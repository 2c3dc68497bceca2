#include "bake/fracture/pieces.h"

#include "sim/core/limits.h"
#include "sim/core/names.h"
#include "sim/fracture/cut/cut.h"
#include "sim/fracture/detail/meshing.h"
#include "sim/fracture/made_of/guess.h"
#include "sim/fracture/split.h"
#include "sim/structure/bonds.h"

namespace vatbake::bake {
namespace {

constexpr size_t usual_piece_count = 40;
constexpr size_t fewest_taken_as_cut = 8;  // mesh nodes

// Bytes of memory, while cutting.
constexpr double cut_per_piece = 30'000;
constexpr double cut_per_triangle = 2'000;

std::optional<Split> parse_split(const std::string& text) {
  if (text == "nodes") return Split{Split::By::nodes};
  if (text == "islands") return Split{Split::By::islands};
  if (!matches("uv:?", text) || text[3] < '0' || text[3] > '7') return std::nullopt;
  return Split{Split::By::uv, static_cast<size_t>(text[3] - '0')};
}

void check_pieces(std::span<const Part> pieces) {
  if (pieces.empty())
    throw Error(Fault::input, "has no triangles of any size. Export it with its meshes.");
  enforce(piece_limit, pieces.size());
  enforce(triangle_limit, triangle_count(pieces));
}

void check_paint(const sim::ScatterSettings& scatter, std::span<const Part> parts) {
  size_t sets = 0;
  for (const Part& part : parts) sets = std::max(sets, part.mesh.color_sets.size());
  if (scatter.paint == sim::Channel::none || scatter.paint_set < sets) return;
  throw Error(Fault::input,
              "has {}, so scatter.paint finds no set {}. Export its vertex colours, or change "
              "scatter.paint_set.",
              counted(sets, "colour set"), scatter.paint_set);
}

/// Scripts rely on the rule of eight nodes, so only a job that says what the model is made of has
/// its geometry decide.
bool is_taken_as_cut(const Source& source, bool trusts_geometry, Notes& notes) {
  const size_t nodes = source.parts.size();
  const bool has_many = nodes >= fewest_taken_as_cut;
  const bool looks_cut = (has_many || trusts_geometry) && sim::looks_cut(source.parts);
  if (trusts_geometry ? !looks_cut : !has_many) {
    notes.info("taken_as_whole",
               fmt::format("Fracturing the {} into {} pieces. Set --pieces for another number, or "
                           "--split nodes if the model is already cut.",
                           counted(nodes, "mesh node"), usual_piece_count),
               nodes);
    return false;
  }
  notes.info(
      "taken_as_cut",
      fmt::format("Taking the {} mesh nodes as pieces. To fracture the model, add --pieces N.",
                  nodes),
      nodes);
  if (!looks_cut) {
    notes.warn("looks_uncut",
               fmt::format("The {} mesh nodes have few faces in common, so they look like the "
                           "parts of a whole model, and each will fall whole. Add --pieces {} to "
                           "break them, or --split nodes if this is meant.",
                           nodes, usual_piece_count),
               nodes);
  }
  return true;
}

Source split_source(Source source, const std::optional<Split>& split) {
  if (split && split->by == Split::By::islands) source.parts = sim::split_islands(source.parts);
  if (split && split->by == Split::By::uv)
    source.parts = sim::split_by_uv(source.parts, split->uv_set);
  return source;
}

void check_rules(const sim::MadeOfSettings& made_of, const Source& source, Notes& notes) {
  std::vector<std::string> names = names_of(source.parts);
  for (const Material& material : source.palette.materials) names.push_back(material.name);
  for (const sim::MadeOfRule& rule : made_of.rules)
    check_patterns("made_of", {{rule.pattern}}, names, notes);
}

Pieces as_they_came(Source source, const sim::MadeOfSettings& made_of, Notes& notes) {
  check_rules(made_of, source, notes);
  sim::MadeOfGuesser guesser(made_of, source.palette);
  std::vector<MadeOf> kinds;
  for (const Part& part : source.parts) kinds.push_back(guesser.decide(part));
  guesser.report(notes);
  return {std::move(source.parts), std::move(kinds), std::move(source.palette)};
}

struct Repaired {
  sim::RepairedModel model;
  Palette palette;
};

/// Parts that are kept whole, kept apart or came cut each get a block, and all the rest share one.
Repaired repair_parts(Source source, bool came_cut, const std::vector<std::string>& keep,
                      const std::vector<std::string>& apart, const sim::MadeOfSettings& made_of,
                      const sim::RepairSettings& settings, const std::vector<sim::PlacedCut>& cuts,
                      Notes& notes, const Progress& progress) {
  check_patterns("keep", keep, names_of(source.parts), notes);
  check_rules(made_of, source, notes);
  std::vector<sim::Block> blocks(1);
  for (Part& part : source.parts) {
    const bool is_kept = matches_any(keep, part.name);
    const bool is_apart = is_kept || came_cut || matches_any(apart, part.name);
    if (is_apart) blocks.push_back({.stays_whole = is_kept});
    (is_apart ? blocks.back() : blocks[0]).parts.push_back(std::move(part));
  }
  if (blocks[0].parts.empty()) blocks.erase(blocks.begin());
  sim::RepairedModel model =
      sim::repair_model(std::move(blocks), source.palette, made_of, settings, notes, progress);
  return {with_placed_cuts(std::move(model), cuts, notes), std::move(source.palette)};
}

Pieces cut_parts(const Repaired& repaired, const std::optional<size_t>& count, bool came_cut,
                 const sim::PatternSettings& pattern, uint64_t seed, Notes& notes,
                 const Progress& progress) {
  // A model that came cut is here only for the cuts that the job places, unless it has a count.
  const size_t usual =
      came_cut ? std::max<size_t>(repaired.model.blocks.size(), 1) : usual_piece_count;
  Pieces pieces{.palette = repaired.palette,
                .cut = sim::cut_model(repaired.model, count.value_or(usual), count.has_value(),
                                      pattern, seed, notes, progress)};
  for (const sim::CutPiece& piece : pieces.cut->pieces) {
    const Mesh& source = pieces.cut->blocks[piece.block].source->mesh;
    pieces.parts.push_back(
        {piece.name, shape_of_piece(piece.fragments, source, pieces.inside_material())});
    pieces.made_of.push_back(piece.made_of);
  }
  return pieces;
}

}  // namespace

std::string Split::key() const {
  if (by == By::uv) return fmt::format("uv:{}", uv_set);
  return by == By::nodes ? "nodes" : "islands";
}

Settings settings_of(PieceSettings& pieces) {
  using namespace codec;
  const Settings own{
      {"pieces", "--pieces", pieces.count, or_auto(whole<size_t>(1, piece_limit.most)),
       "Cuts the model into this many pieces; by default 40. With neither this nor split, collapse "
       "takes a model of eight or more mesh nodes as already cut."},
      {"split", "--split", pieces.split,
       or_auto(converted<Split>(R"("nodes", "islands" or "uv:0" to "uv:7")", text(), parse_split,
                                [](const Split& split) { return split.key(); })),
       "For a model that is already cut: a piece is a mesh node, a connected surface, or all that "
       "shares one value of a UV set. With pieces too, those are cut further."},
      {"keep", "--keep", pieces.keep, patterns(),
       "Mesh nodes that are not cut, such as a door or a bell. Each counts as one piece."},
  };
  const Settings cuts{
      Setting("cut", pieces.cuts, list_of(table_of<CutSettings>()),
              "Cuts that you place yourself. No piece spans one, and the other cracks stop at it.")
          .shown_as("[[cut]]\nposition = [0, 2, 0]\nnormal = [0.2, 1, 0]")};
  return with_flags(joined({own, settings_of(pieces.made_of), settings_of(pieces.repair), cuts,
                            settings_of(pieces.pattern), settings_of(pieces.dress)}),
                    {{"made_of", "--made-of"}, {"repair.hollow", "--hollow"}, {"at", "--at"}});
}

PieceInput read_piece_input(Staged<Source> source, const Job& job, const PieceSettings& settings,
                            bool may_be_cut_already, Context& context) {
  std::optional<Split> split = settings.split;
  if (may_be_cut_already && !settings.count && !split) {
    const auto is_cut = blaming_input(job, [&] {
      return run_stage(context, "judge", is_taken_as_cut, source, !settings.made_of.rules.empty());
    });
    if (*is_cut) split = Split();
  }
  const bool is_cut_here = settings.count || !split || !settings.cuts.empty();
  return {std::move(source), split, is_cut_here,
          run_stage(context, "read cuts", read_cuts, settings.cuts, job.import),
          run_stage(context, "read inside image", read_inside_image,
                    is_cut_here ? settings.dress.image : std::nullopt)};
}

Staged<Pieces> make_pieces(PieceInput& input, const Job& job, const PieceSettings& settings,
                           Context& context) {
  auto source = run_stage(context, "split", split_source, std::move(input.source), input.split);
  if (!input.is_cut_here) {
    check_pieces(source->parts);
    return run_stage(context, "classify", as_they_came, std::move(source), settings.made_of);
  }

  check_memory(job.max_memory,
               cut_per_piece * static_cast<double>(settings.count.value_or(usual_piece_count)) +
                   cut_per_triangle * static_cast<double>(triangle_count(source->parts)));
  check_paint(settings.pattern.scatter, source->parts);
  const bool came_cut = input.split.has_value();
  const auto repaired =
      run_stage(context, "repair", repair_parts, std::move(source), came_cut, settings.keep,
                settings.apart, settings.made_of, settings.repair, input.cuts);
  auto pieces = run_stage(context, "cut", cut_parts, repaired, settings.count, came_cut,
                          settings.pattern, job.seed);
  check_pieces(pieces->parts);
  return pieces;
}

}  // namespace vatbake::bake
