#include "bake/fracture/pieces.h"

#include "sim/core/limits.h"
#include "sim/core/names.h"
#include "sim/fracture/split.h"

namespace vatbake::bake {
namespace {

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

Pieces split_source(Source source, const std::optional<Split>& split) {
  if (split && split->by == Split::By::islands) source.parts = sim::split_islands(source.parts);
  if (split && split->by == Split::By::uv)
    source.parts = sim::split_by_uv(source.parts, split->uv_set);
  return {std::move(source.parts), std::move(source.palette)};
}

struct Repaired {
  sim::RepairedModel model;
  Palette palette;
  size_t triangles = 0;  // before repair
};

/// Parts that are kept whole or came cut each get a block, and all the rest share one.
Repaired repair_parts(Pieces uncut, bool came_cut, const std::vector<std::string>& keep,
                      const sim::RepairSettings& settings, Notes& notes, const Progress& progress) {
  check_patterns("keep", keep, names_of(uncut.parts), notes);
  const size_t triangles = triangle_count(uncut.parts);
  std::vector<sim::Block> blocks(1);
  for (Part& part : uncut.parts) {
    const bool is_kept = matches_any(keep, part.name);
    if (is_kept || came_cut) blocks.push_back({.stays_whole = is_kept});
    (is_kept || came_cut ? blocks.back() : blocks[0]).parts.push_back(std::move(part));
  }
  if (blocks[0].parts.empty()) blocks.erase(blocks.begin());
  return {sim::repair_model(std::move(blocks), settings, notes, progress), std::move(uncut.palette),
          triangles};
}

Pieces cut_parts(const Repaired& repaired, size_t count, const sim::ScatterSettings& scatter,
                 uint64_t seed, Notes& notes, const Progress& progress) {
  Pieces pieces{.palette = repaired.palette, .inside_material = repaired.palette.materials.size()};
  pieces.palette.materials.emplace_back();
  pieces.parts = sim::cut_model(repaired.model, count, scatter, *pieces.inside_material, seed,
                                notes, progress);
  notes.info("fractured",
             fmt::format("Cut into {}: {} triangles before, and {} after.",
                         counted(pieces.parts.size(), "piece"), repaired.triangles,
                         triangle_count(pieces.parts)),
             pieces.parts.size());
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
  return joined({own, with_flags(settings_of(pieces.repair), {{"repair.hollow", "--hollow"}}),
                 settings_of(pieces.scatter), settings_of(pieces.inside)});
}

void choose_cut_or_split(PieceSettings& settings, const Source& source, Notes& notes) {
  if (settings.count || settings.split) return;
  const size_t nodes = source.parts.size();
  if (nodes >= fewest_taken_as_cut) {
    settings.split = Split();
    notes.info(
        "taken_as_cut",
        fmt::format("Taking the {} mesh nodes as pieces. To fracture the model, add --pieces N.",
                    nodes),
        nodes);
  } else {
    settings.count = usual_piece_count;
    notes.info("taken_as_whole",
               fmt::format("Fracturing the {} into {} pieces. Set --pieces for another number, or "
                           "--split nodes if the model is already cut.",
                           counted(nodes, "mesh node"), usual_piece_count),
               nodes);
  }
}

Staged<Pieces> make_pieces(Staged<Source> source, const Job& job, const PieceSettings& settings,
                           Context& context) {
  Staged<Pieces> pieces =
      run_stage(context, "split", split_source, std::move(source), settings.split);
  if (settings.count) {
    check_memory(job.max_memory,
                 cut_per_piece * static_cast<double>(*settings.count) +
                     cut_per_triangle * static_cast<double>(triangle_count(pieces->parts)));
    check_paint(settings.scatter, pieces->parts);
    const auto repaired = run_stage(context, "repair", repair_parts, std::move(pieces),
                                    settings.split.has_value(), settings.keep, settings.repair);
    pieces =
        run_stage(context, "cut", cut_parts, repaired, *settings.count, settings.scatter, job.seed);
  }
  check_pieces(pieces->parts);
  return pieces;
}

}  // namespace vatbake::bake
