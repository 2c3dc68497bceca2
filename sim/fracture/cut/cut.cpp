#include "sim/fracture/cut/cut.h"

#include <fmt/core.h>

#include "sim/core/assert.h"
#include "sim/core/names.h"
#include "sim/core/parallel.h"
#include "sim/fracture/cut/fragments.h"
#include "sim/fracture/cut/gather.h"
#include "sim/fracture/cut/groups.h"
#include "sim/fracture/shell/weld.h"
#include "sim/geometry/sampling.h"
#include "sim/structure/bonds.h"

namespace vatbake::sim {
namespace {

// Of the model's size.
constexpr double touching = 1e-3;     // artists leave such gaps, so that faces do not flicker
constexpr double stray_reach = 0.03;  // a part that touches nothing rides on a piece this near
constexpr double impact_radius = 0.15;
constexpr double layer_shift = 5e-4;

constexpr int most_attempts = 8;
constexpr double most_merged = 1.3;  // raw pieces to pieces; merging more makes hooked shapes

struct CutJob {
  PatternSettings settings;
  double model_size = 0;
  double speck = 0;
  bool may_tear_metal = false;
  bool may_lie_apart = false;
};

struct CutBlock {
  RepairedBlock block;  // with its wood as boards, and its shells in the order of their groups
  Gathering gathering;
};

/// Where two shells overlap, their cut faces would lie in one plane and flicker in two colours. So
/// each is cut a hair to one side of where the others are.
std::vector<Vec3> layer_shifts(size_t shells, double model_size) {
  std::vector<Vec3> shifts(shells, Vec3(0));
  Random random(0);
  for (size_t i = 1; i < shells; ++i) {
    const double length = layer_shift * model_size * random.uniform(0.7, 1.5);
    shifts[i] = random_direction(random) * length;
  }
  return shifts;
}

/// Cells split into several pieces or into slivers, so the pattern that gives enough is found by
/// trial. Merging then takes off the few too many.
std::vector<RawPiece> cut_group(const ShellGroup& group, const Mesh& source, const CutJob& job,
                                uint64_t seed) {
  std::vector<Polyhedron> polyhedra(group.shells.size());
  parallel_for(polyhedra.size(), 4,
               [&](size_t i) { polyhedra[i] = polyhedron_of(group.shells[i].shell, job.speck); });
  if (group.share <= 1 && polyhedra.size() == 1 && !job.may_lie_apart)
    return {{{{shell_of(polyhedra[0], job.speck), 0}}, static_cast<double>(group.share)}};

  const std::vector<Vec3> shifts = layer_shifts(polyhedra.size(), job.model_size);
  const auto wanted = static_cast<double>(group.share);
  std::vector<RawPiece> pieces;
  double count = wanted;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    const Pattern pattern = pattern_for(
        group.pattern, {group.shells, source, job.settings, static_cast<size_t>(count), seed});
    pieces = raw_pieces(cut_cells(polyhedra, pattern.cells, job.speck, shifts), pattern,
                        touching * job.model_size, job.speck);
    const auto sound = std::ranges::count_if(
        pieces, [](const RawPiece& piece) { return piece.worth >= sliver_worth; });
    const double ratio = std::max(static_cast<double>(sound), 0.5) / wanted;
    if (ratio >= 1 && (ratio <= most_merged || attempt > 0 || wanted < 4)) break;
    const double better = count * (1.02 + 0.02 * attempt * attempt) / ratio + 1 + attempt;
    count = std::clamp(better, wanted / 2 + 1, 3 * wanted + 8);
  }
  return pieces;
}

/// Pieces of different groups share no cut face, so they are neighbours where they touch.
void add_contacts(std::span<RawPiece> pieces, std::span<const ShellGroup* const> groups,
                  double gap) {
  std::vector<TriangleSoup> soups;
  for (const RawPiece& piece : pieces) {
    TriangleSoup& soup = soups.emplace_back();
    for (const auto& [shell, index] : piece.fragments) {
      for (const Facet& facet : shell.facets) soup.push_back(shell.corners_of(facet));
    }
  }
  // A sliver would rather stay with its own kind, and trim would rather ride on a wall or a beam.
  const auto appeal = [](const ShellGroup* group) {
    const MadeOf kind = group->pattern;
    return kind == MadeOf::glass || kind == MadeOf::metal || kind == MadeOf::foliage ? 1e-5 : 1e-3;
  };
  for (const Bond& bond : find_bonds(
           std::move(soups), gap, [&](uint32_t a, uint32_t b) { return groups[a] != groups[b]; })) {
    const auto [a, b] = bond.pieces;
    pieces[a].neighbours[b] += bond.area * appeal(groups[b]);
    pieces[b].neighbours[a] += bond.area * appeal(groups[a]);
  }
}

CutBlock left_whole(const RepairedBlock& block, double speck) {
  RawPiece piece;
  for (uint32_t i = 0; i < block.shells.size(); ++i)
    piece.fragments.push_back({shell_of(polyhedron_of(block.shells[i].shell, speck), speck), i});
  return {block, {{std::move(piece)}}};
}

CutBlock cut_block(const RepairedBlock& block, size_t count, CutJob job, uint64_t seed) {
  job.may_lie_apart = block.may_lie_apart;
  if (block.stays_whole || (count == 1 && !block.may_lie_apart))
    return left_whole(block, job.speck);
  std::vector<ShellGroup> groups = groups_of(block.shells, count, job.may_tear_metal, job.speck);
  std::vector<std::vector<RawPiece>> by_group(groups.size());
  parallel_for(groups.size(), 1, [&](size_t i) {
    by_group[i] = cut_group(groups[i], block.source->mesh, job, seed + (uint64_t{i} << 48));
  });

  CutBlock cut{{block.source}};
  std::vector<RawPiece> pieces;
  std::vector<const ShellGroup*> owners;
  for (size_t i = 0; i < groups.size(); ++i) {
    const auto first = static_cast<uint32_t>(pieces.size());
    for (auto& [fragments, worth, neighbours] : by_group[i]) {
      RawPiece& piece = pieces.emplace_back(RawPiece{std::move(fragments), worth});
      for (Fragment& fragment : piece.fragments)
        fragment.shell_index += static_cast<uint32_t>(cut.block.shells.size());
      for (const auto& [other, area] : neighbours) piece.neighbours[first + other] = area;
    }
    owners.resize(pieces.size(), &groups[i]);
    std::ranges::move(groups[i].shells, std::back_inserter(cut.block.shells));
  }
  if (groups.size() > 1) add_contacts(pieces, owners, touching * job.model_size);
  cut.gathering = gather(std::move(pieces), count, stray_reach * job.model_size);
  return cut;
}

/// Each block gets one piece, and the rest go where one scatter over all of them puts its sites.
std::vector<size_t> shares_of(std::span<const RepairedBlock> blocks, size_t count,
                              const ScatterSettings& settings, uint64_t seed) {
  std::vector<size_t> shares(blocks.size(), 1);
  std::vector<size_t> cuttable;
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (!blocks[i].stays_whole) cuttable.push_back(i);
  }
  if (cuttable.empty() || count <= blocks.size()) return shares;
  const size_t spare = count - blocks.size();
  if (cuttable.size() == 1) {
    shares[cuttable[0]] += spare;
    return shares;
  }
  Mesh source;
  std::vector<ClosedShell> shells;
  std::vector<size_t> owners;
  for (const size_t i : cuttable) {
    append(source, blocks[i].source->mesh);
    shells.insert(shells.end(), blocks[i].shells.begin(), blocks[i].shells.end());
    owners.resize(shells.size(), i);
  }
  for (const Site& site : scatter(shells, source, spare, settings, seed))
    ++shares[owners[site.shell_index]];
  return shares;
}

size_t piece_count(std::span<const CutBlock> cuts) {
  size_t count = 0;
  for (const CutBlock& cut : cuts) count += cut.gathering.pieces.size();
  return count;
}

CutPiece piece_of(RawPiece raw, const RepairedBlock& block, size_t block_index, double speck) {
  CutPiece piece{.block = block_index, .fragments = fused(std::move(raw.fragments), speck)};
  std::map<MadeOf, double> areas;
  std::pair<double, uint32_t> largest(-1, 0);
  for (const auto& [shell, index] : piece.fragments) {
    areas[block.shells[index].made_of] += area_of(shell);
    largest = std::max(largest, {area_of(shell), index});
  }
  piece.made_of =
      std::ranges::max_element(areas, {}, [](const auto& each) { return each.second; })->first;
  piece.name = block.source->part_names[block.source->part_of(block.shells[largest.second].source)];
  return piece;
}

std::string why_not(size_t made, size_t wanted, std::span<const RepairedBlock> blocks) {
  if (wanted < blocks.size())
    return "that many are cut already or kept whole. Ask for more, or drop split or keep.";
  if (made > wanted) return "that many parts touch nothing else. Ask for more, or exclude some.";
  if (std::ranges::all_of(blocks, &RepairedBlock::stays_whole))
    return "every part is kept whole, so there is nothing to cut.";
  return "any more would be slivers. Ask for fewer, or even out the scatter.";
}

void report_merges(std::span<const CutBlock> cuts, Notes& notes) {
  size_t merged = 0;
  size_t strays = 0;
  for (const CutBlock& cut : cuts) {
    merged += cut.gathering.merged;
    strays += cut.gathering.strays;
  }
  if (merged > 0)
    notes.info("merged_slivers",
               fmt::format("Slivers and small parts merged into a neighbour: {}.", merged), merged);
  if (strays > 0)
    notes.info("attached_strays",
               fmt::format("Parts that touch nothing, attached to the nearest piece: {}.", strays),
               strays);
}

bool has_only_loose_parts(const RepairedModel& model) {
  const auto is_loose = [](const ClosedShell& closed) {
    return closed.made_of == MadeOf::metal || closed.made_of == MadeOf::whole;
  };
  return std::ranges::all_of(model.blocks, [&](const RepairedBlock& block) {
    return std::ranges::all_of(block.shells, is_loose);
  });
}

/// Numbers the pieces that would otherwise share a name with another from the same part.
void number_pieces(std::span<CutPiece> pieces, std::span<const RepairedBlock> blocks) {
  std::map<const BlockSource*, size_t> counts;
  for (const CutPiece& piece : pieces)
    counts[blocks[piece.block].source.get()] += blocks[piece.block].stays_whole ? 0 : 1;
  std::map<std::string, size_t> namesakes;
  for (CutPiece& piece : pieces) {
    const RepairedBlock& block = blocks[piece.block];
    if (!block.stays_whole && counts[block.source.get()] > 1)
      piece.name += fmt::format("_{}", namesakes[piece.name]++);
  }
}

}  // namespace

CutModel cut_model(const RepairedModel& model, size_t count, bool is_firm, PatternSettings settings,
                   uint64_t seed, Notes& notes, const Progress& progress) {
  VATBAKE_ASSERT(count > 0);
  progress("cut", 0);
  const double size = longest_side(model.bounds);
  ScatterSettings& scatter = settings.scatter;
  if (!scatter.impact) scatter.impact = settings.at;
  scatter.impact_radius = scatter.impact_radius.value_or(impact_radius * size);
  const bool is_loose = has_only_loose_parts(model);
  const CutJob job{settings, size, speck_size(model.bounds), is_firm && is_loose};

  const std::vector<size_t> shares = shares_of(model.blocks, count, scatter, seed);
  std::vector<CutBlock> cuts(shares.size());
  const auto cut = [&](size_t i, size_t share) {
    cuts[i] = cut_block(model.blocks[i], share, job, seed + (uint64_t{i} << 32));
  };
  parallel_for(shares.size(), 1, [&](size_t i) { cut(i, shares[i]); });
  // A block may fall into more parts than its share, or have too few. The largest makes up for it.
  if (const size_t made = piece_count(cuts); made != count && cuts.size() > 1) {
    const auto largest = static_cast<size_t>(
        std::ranges::max_element(
            cuts, {}, [](const CutBlock& each) { return each.gathering.pieces.size(); }) -
        cuts.begin());
    const size_t others = made - cuts[largest].gathering.pieces.size();
    if (others < count && !model.blocks[largest].stays_whole) cut(largest, count - others);
  }
  report_merges(cuts, notes);

  CutModel result{.bounds = model.bounds};
  std::vector<std::pair<size_t, RawPiece*>> raw;
  for (CutBlock& each : cuts) {
    for (RawPiece& piece : each.gathering.pieces) raw.emplace_back(result.blocks.size(), &piece);
    result.blocks.push_back(std::move(each.block));
  }
  result.pieces.resize(raw.size());
  parallel_for(raw.size(), 4, [&](size_t i) {
    result.pieces[i] =
        piece_of(std::move(*raw[i].second), result.blocks[raw[i].first], raw[i].first, job.speck);
  });
  std::erase_if(result.pieces, [](const CutPiece& piece) {
    return std::ranges::all_of(
        piece.fragments, [](const Fragment& fragment) { return fragment.shell.facets.empty(); });
  });
  number_pieces(result.pieces, result.blocks);

  if (const size_t made = result.pieces.size();
      made != count && made > 0 && (is_firm || !is_loose)) {
    notes.warn("piece_count",
               fmt::format("Made {} and not {}, as {}", counted(made, "piece"), count,
                           why_not(made, count, model.blocks)),
               made);
  }
  progress("cut", 1);
  return result;
}

}  // namespace vatbake::sim
