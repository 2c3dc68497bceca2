#include "sim/fracture/fracture.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/assert.h"
#include "sim/core/names.h"
#include "sim/core/parallel.h"
#include "sim/fracture/cut/gather.h"
#include "sim/fracture/cut/meshing.h"
#include "sim/fracture/shell/weld.h"

namespace vatbake::sim {
namespace {

// Of the model's size.
constexpr double touching = 1e-3;     // artists leave such gaps, so that faces do not flicker
constexpr double stray_reach = 0.03;  // a part that touches nothing rides on a piece this near
constexpr double impact_radius = 0.15;

constexpr int most_attempts = 8;
constexpr double most_merged =
    1.3;  // cell pieces to pieces; more merging than this makes hooked shapes

struct CutBlock {
  std::vector<Part> pieces;
  size_t merged = 0;
  size_t strays = 0;
};

WholeModel whole_model_of(std::span<const Block> blocks, Box3& bounds) {
  std::vector<TrianglePoints> triangles;
  for (const Block& block : blocks) {
    bounds.extendBy(bounds_of(block.parts));
    for (const Part& part : block.parts) {
      for (const Triangle& triangle : part.mesh.triangles)
        triangles.push_back(corners_of(part.mesh, triangle));
    }
  }
  return {TriangleTree(std::move(triangles)), longest_side(bounds)};
}

RepairedBlock repair_block(Block block, const WholeModel& whole, const RepairSettings& settings,
                           Tally& tally) {
  RepairedBlock repaired{.stays_whole = block.stays_whole};
  repaired.source.uv_sets.resize(1);  // the inside needs one
  for (Part& part : block.parts) {
    append(repaired.source, std::move(part.mesh));
    repaired.part_names.push_back(std::move(part.name));
    repaired.part_ends.push_back(repaired.source.triangles.size());
  }
  repaired.shells = closed_shells(repaired.source, whole, settings, tally);
  return repaired;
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
    append(source, blocks[i].source);
    shells.insert(shells.end(), blocks[i].shells.begin(), blocks[i].shells.end());
    owners.resize(shells.size(), i);
  }
  for (const Site& site : scatter(shells, source, spare, settings, seed))
    ++shares[owners[site.shell_index]];
  return shares;
}

const std::string& name_for(std::span<const Fragment> fragments, const RepairedBlock& block) {
  const Fragment& largest = *std::ranges::max_element(
      fragments, {}, [](const Fragment& fragment) { return area_of(fragment.shell); });
  const uint32_t triangle = block.shells[largest.shell_index].shell.facets[0].surface.source;
  return block.part_names[static_cast<size_t>(std::ranges::upper_bound(block.part_ends, triangle) -
                                              block.part_ends.begin())];
}

class BlockCutter {
 public:
  BlockCutter(const RepairedBlock& block, const ScatterSettings& scatter, const InsideLook& inside,
              double model_size, uint64_t seed)
      : block_(block), scatter_(scatter), inside_(inside), model_size_(model_size), seed_(seed) {
    for (const ClosedShell& closed : block.shells) bounds_.extendBy(bounds_of(closed.shell.points));
    speck_ = speck_size(bounds_);
    polyhedra_.resize(block.shells.size());
    parallel_for(polyhedra_.size(), 4,
                 [&](size_t i) { polyhedra_[i] = polyhedron_of(block.shells[i].shell, speck_); });
  }

  [[nodiscard]] CutBlock whole() const {
    std::vector<Fragment> fragments;
    for (uint32_t i = 0; i < polyhedra_.size(); ++i)
      fragments.push_back({shell_of(polyhedra_[i], speck_), i});
    return {{piece_of(fragments)}};
  }

  /// Cells split into cell pieces and slivers are merged, so the sites that give enough pieces are
  /// found by trial. Merging then takes off the few too many.
  CutBlock broken(size_t share) {
    const auto wanted = static_cast<double>(share);
    std::vector<CellPiece> cell_pieces;
    Gathering gathering;
    double count = wanted;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
      const std::span<const Site> sites = first_sites(static_cast<size_t>(count));
      cell_pieces = cut(sites);
      gathering = gather(cell_pieces, sites, share, stray_reach * model_size_, speck_);
      const double ratio = static_cast<double>(gathering.sound) / wanted;
      if (ratio >= 1 && (ratio <= most_merged || attempt > 0)) break;
      const double better = count * (1.02 + 0.02 * attempt * attempt) / ratio + 1 + attempt;
      count = std::clamp(better, wanted / 2 + 1, 3 * wanted + 8);
    }
    CutBlock result{std::vector<Part>(gathering.pieces.size()),
                    cell_pieces.size() - gathering.pieces.size(), gathering.strays};
    parallel_for(result.pieces.size(), 4, [&](size_t i) {
      result.pieces[i] = piece_of(fused(cell_pieces, gathering.pieces[i], speck_));
    });
    return result;
  }

 private:
  std::span<const Site> first_sites(size_t count) {
    if (count > sites_.size())
      sites_ = scatter(block_.shells, block_.source, count + count / 4, scatter_, seed_);
    return std::span(sites_).first(count);
  }

  [[nodiscard]] std::vector<CellPiece> cut(std::span<const Site> sites) const {
    std::vector<Vec3> positions;
    for (const Site& site : sites) positions.push_back(site.position);
    auto fragments =
        cut_cells(polyhedra_, voronoi_cells(positions, bounds_, metric_of(scatter_)), speck_);
    std::vector<std::vector<CellPiece>> by_cell(sites.size());
    parallel_for(sites.size(), 1, [&](size_t cell) {
      by_cell[cell] = pieces_in_cell(std::move(fragments[cell]), static_cast<uint32_t>(cell),
                                     block_.shells, touching * model_size_);
    });
    std::vector<CellPiece> cell_pieces;
    for (std::vector<CellPiece>& more : by_cell)
      std::ranges::move(more, std::back_inserter(cell_pieces));
    return cell_pieces;
  }

  [[nodiscard]] Part piece_of(std::span<const Fragment> fragments) const {
    return {name_for(fragments, block_), mesh_of_piece(fragments, block_.source, inside_)};
  }

  const RepairedBlock& block_;
  const ScatterSettings& scatter_;
  InsideLook inside_;
  double model_size_;
  uint64_t seed_;
  Box3 bounds_;
  double speck_ = 0;
  std::vector<Polyhedron> polyhedra_;
  std::vector<Site> sites_;
};

std::string why_not(size_t made, size_t wanted, std::span<const RepairedBlock> blocks) {
  if (wanted < blocks.size())
    return "that many are cut already or kept whole. Ask for more, or drop split or keep.";
  if (made > wanted) return "that many parts touch nothing else. Ask for more, or exclude some.";
  if (std::ranges::all_of(blocks, &RepairedBlock::stays_whole))
    return "keep leaves nothing to cut.";
  return "any more would be slivers. Ask for fewer, or even out the scatter.";
}

void report(const CutBlock& result, size_t wanted, std::span<const RepairedBlock> blocks,
            Notes& notes) {
  if (const size_t merged = result.merged - result.strays; merged > 0) {
    notes.info("merged_slivers",
               fmt::format("Slivers and small pieces merged into a neighbour: {}.", merged),
               merged);
  }
  if (result.strays > 0) {
    notes.info(
        "attached_strays",
        fmt::format("Parts that touch nothing, attached to the nearest piece: {}.", result.strays),
        result.strays);
  }
  if (const size_t made = result.pieces.size(); made != wanted && made > 0) {
    notes.warn("piece_count",
               fmt::format("Made {} and not {}, as {}", counted(made, "piece"), wanted,
                           why_not(made, wanted, blocks)),
               made);
  }
}

}  // namespace

RepairedModel repair_model(std::vector<Block> blocks, const RepairSettings& settings, Notes& notes,
                           const Progress& progress) {
  progress("repair", 0);
  RepairedModel model{std::vector<RepairedBlock>(blocks.size())};
  const WholeModel whole = whole_model_of(blocks, model.bounds);
  std::vector<Tally> tallies(blocks.size());
  parallel_for(blocks.size(), 1, [&](size_t i) {
    model.blocks[i] = repair_block(std::move(blocks[i]), whole, settings, tallies[i]);
  });
  Tally tally;
  for (const Tally& more : tallies) add(tally, more);
  report(tally, notes);
  std::erase_if(model.blocks, [](const RepairedBlock& block) { return block.shells.empty(); });
  progress("repair", 1);
  return model;
}

std::vector<Part> cut_model(const RepairedModel& model, size_t count, ScatterSettings scatter,
                            uint32_t inside_material, uint64_t seed, Notes& notes,
                            const Progress& progress) {
  VATBAKE_ASSERT(count > 0);
  progress("cut", 0);
  const double size = longest_side(model.bounds);
  const InsideLook inside{inside_material, model.bounds.center()};
  scatter.impact_radius = scatter.impact_radius.value_or(impact_radius * size);
  const std::vector<size_t> shares = shares_of(model.blocks, count, scatter, seed);
  std::vector<CutBlock> cuts(shares.size());
  parallel_for(shares.size(), 1, [&](size_t i) {
    BlockCutter cutter(model.blocks[i], scatter, inside, size, seed + (uint64_t{i} << 32));
    cuts[i] = shares[i] == 1 ? cutter.whole() : cutter.broken(shares[i]);
  });

  CutBlock all;
  std::map<std::string, size_t> namesakes;
  for (CutBlock& result : cuts) {
    all.merged += result.merged;
    all.strays += result.strays;
    for (Part& piece : result.pieces) {
      if (piece.mesh.triangles.empty()) continue;
      if (result.pieces.size() > 1) piece.name += fmt::format("_{}", namesakes[piece.name]++);
      all.pieces.push_back(std::move(piece));
    }
  }
  report(all, count, model.blocks, notes);
  progress("cut", 1);
  return std::move(all.pieces);
}

}  // namespace vatbake::sim
