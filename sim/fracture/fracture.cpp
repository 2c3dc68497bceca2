#include "sim/fracture/fracture.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/fracture/cut/gather.h"
#include "sim/fracture/weld.h"
#include "sim/scene/names.h"
#include "sim/scene/parallel.h"

namespace vatbake::sim {
namespace {

// Of the model's size.
constexpr double touching = 1e-3;     // artists leave such gaps, so that faces do not flicker
constexpr double stray_reach = 0.03;  // a part that touches nothing rides on a piece this near
constexpr double impact_radius = 0.15;

constexpr int most_attempts = 8;
constexpr double most_merged = 1.3;  // lumps to pieces; more merging than this makes hooked shapes

/// A block, closed.
struct Stock {
  Mesh source;
  std::vector<std::string> names;
  std::vector<size_t> part_ends;  // in the source's triangles
  std::vector<Closed> solids;
  bool stays_whole = false;
  size_t share = 1;  // of the pieces
  Tally tally;
};

struct Yield {
  std::vector<Part> pieces;
  size_t merged = 0;
  size_t strays = 0;
};

Scenery scenery_of(std::span<const Block> blocks, Box3& bounds) {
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

Stock stock_of(Block block, const Scenery& scenery, const RepairSettings& settings) {
  Stock stock{.stays_whole = block.stays_whole};
  stock.source.uv_sets.resize(1);  // the inside needs one
  for (Part& part : block.parts) {
    append(stock.source, std::move(part.mesh));
    stock.names.push_back(std::move(part.name));
    stock.part_ends.push_back(stock.source.triangles.size());
  }
  stock.solids = repair(stock.source, scenery, settings, stock.tally);
  return stock;
}

/// Each block gets one piece, and the rest go where one scatter over all of them puts its sites.
void share_out(std::span<Stock> stocks, size_t count, const ScatterSettings& settings,
               uint64_t seed) {
  std::vector<Stock*> cuttable;
  for (Stock& stock : stocks) {
    if (!stock.stays_whole) cuttable.push_back(&stock);
  }
  if (cuttable.empty() || count <= stocks.size()) return;
  const size_t spare = count - stocks.size();
  if (cuttable.size() == 1) {
    cuttable[0]->share += spare;
    return;
  }
  Mesh source;
  std::vector<Closed> solids;
  std::vector<Stock*> owners;
  for (Stock* stock : cuttable) {
    append(source, stock->source);
    solids.insert(solids.end(), stock->solids.begin(), stock->solids.end());
    owners.resize(solids.size(), stock);
  }
  for (const Site& site : scatter(solids, source, spare, settings, seed))
    ++owners[site.solid]->share;
}

const std::string& name_for(std::span<const Fragment> fragments, const Stock& stock) {
  const Fragment& largest = *std::ranges::max_element(
      fragments, {}, [](const Fragment& fragment) { return area_of(fragment.shell); });
  const uint32_t triangle = stock.solids[largest.solid].shell.facets[0].surface.source;
  return stock.names[static_cast<size_t>(std::ranges::upper_bound(stock.part_ends, triangle) -
                                         stock.part_ends.begin())];
}

class Breaker {
 public:
  Breaker(const Stock& stock, const FractureSettings& settings, double model_size, uint64_t seed)
      : stock_(stock), settings_(settings), model_size_(model_size), seed_(seed) {
    for (const Closed& solid : stock.solids) bounds_.extendBy(bounds_of(solid.shell.points));
    speck_ = speck_size(bounds_);
    solids_.resize(stock.solids.size());
    parallel_for(solids_.size(), 4,
                 [&](size_t i) { solids_[i] = solid_of(stock.solids[i].shell, speck_); });
  }

  [[nodiscard]] Yield whole() const {
    std::vector<Fragment> fragments;
    for (uint32_t i = 0; i < solids_.size(); ++i)
      fragments.push_back({shell_of(solids_[i], speck_), i});
    return {{piece_of(fragments)}};
  }

  /// Cells split into lumps and slivers are merged, so the sites that give enough pieces are found
  /// by trial. Merging then takes off the few too many.
  Yield broken() {
    const auto wanted = static_cast<double>(stock_.share);
    std::vector<Lump> lumps;
    Gathering gathering;
    double count = wanted;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
      const std::span<const Site> sites = first_sites(static_cast<size_t>(count));
      lumps = cut(sites);
      gathering = gather(lumps, sites, stock_.share, stray_reach * model_size_, speck_);
      const double ratio = static_cast<double>(gathering.sound) / wanted;
      if (ratio >= 1 && (ratio <= most_merged || attempt > 0)) break;
      const double better = count * (1.02 + 0.02 * attempt * attempt) / ratio + 1 + attempt;
      count = std::clamp(better, wanted / 2 + 1, 3 * wanted + 8);
    }
    Yield yield{std::vector<Part>(gathering.pieces.size()), lumps.size() - gathering.pieces.size(),
                gathering.strays};
    parallel_for(yield.pieces.size(), 4, [&](size_t i) {
      yield.pieces[i] = piece_of(fused(lumps, gathering.pieces[i], speck_));
    });
    return yield;
  }

 private:
  std::span<const Site> first_sites(size_t count) {
    if (count > sites_.size())
      sites_ = scatter(stock_.solids, stock_.source, count + count / 4, settings_.scatter, seed_);
    return std::span(sites_).first(count);
  }

  [[nodiscard]] std::vector<Lump> cut(std::span<const Site> sites) const {
    std::vector<Vec3> positions;
    for (const Site& site : sites) positions.push_back(site.position);
    auto fragments =
        cut_cells(solids_, voronoi_cells(positions, bounds_, metric_of(settings_.scatter)), speck_);
    std::vector<std::vector<Lump>> by_cell(sites.size());
    parallel_for(sites.size(), 1, [&](size_t cell) {
      by_cell[cell] = lumps_of(std::move(fragments[cell]), static_cast<uint32_t>(cell),
                               stock_.solids, touching * model_size_);
    });
    std::vector<Lump> lumps;
    for (std::vector<Lump>& more : by_cell) std::ranges::move(more, std::back_inserter(lumps));
    return lumps;
  }

  [[nodiscard]] Part piece_of(std::span<const Fragment> fragments) const {
    return {name_for(fragments, stock_), dress(fragments, stock_.source, settings_.inside)};
  }

  const Stock& stock_;
  const FractureSettings& settings_;
  double model_size_;
  uint64_t seed_;
  Box3 bounds_;
  double speck_ = 0;
  std::vector<Solid> solids_;
  std::vector<Site> sites_;
};

std::vector<Stock> close_blocks(std::vector<Block> blocks, const RepairSettings& settings,
                                Box3& bounds, Notes& notes) {
  const Scenery scenery = scenery_of(blocks, bounds);
  std::vector<Stock> stocks(blocks.size());
  parallel_for(blocks.size(), 1,
               [&](size_t i) { stocks[i] = stock_of(std::move(blocks[i]), scenery, settings); });
  Tally tally;
  for (const Stock& stock : stocks) add(tally, stock.tally);
  report(tally, notes);
  std::erase_if(stocks, [](const Stock& stock) { return stock.solids.empty(); });
  return stocks;
}

std::string why_not(size_t made, size_t wanted, std::span<const Stock> stocks) {
  if (wanted < stocks.size())
    return "that many are cut already or kept whole. Ask for more, or drop --split or --keep.";
  if (made > wanted) return "that many parts touch nothing else. Ask for more, or --exclude some.";
  if (std::ranges::all_of(stocks, &Stock::stays_whole)) return "--keep leaves nothing to cut.";
  return "any more would be slivers. Ask for fewer, or even out the scatter.";
}

void report(const Yield& yield, size_t wanted, std::span<const Stock> stocks, Notes& notes) {
  if (const size_t merged = yield.merged - yield.strays; merged > 0) {
    notes.info("merged_slivers",
               fmt::format("Slivers and small lumps merged into a neighbour: {}.", merged), merged);
  }
  if (yield.strays > 0) {
    notes.info(
        "attached_strays",
        fmt::format("Parts that touch nothing, attached to the nearest piece: {}.", yield.strays),
        yield.strays);
  }
  if (const size_t made = yield.pieces.size(); made != wanted && made > 0) {
    notes.warn("piece_count",
               fmt::format("Made {} and not {}, as {}", counted(made, "piece"), wanted,
                           why_not(made, wanted, stocks)),
               made);
  }
}

}  // namespace

std::vector<Part> fracture(std::vector<Block> blocks, size_t count, FractureSettings settings,
                           uint64_t seed, Notes& notes, const Progress& progress) {
  progress("repair", 0);
  Box3 bounds;
  std::vector<Stock> stocks = close_blocks(std::move(blocks), settings.repair, bounds, notes);
  progress("repair", 1);

  progress("cut", 0);
  const double size = longest_side(bounds);
  settings.inside.origin = bounds.center();
  settings.scatter.impact_radius = settings.scatter.impact_radius.value_or(impact_radius * size);
  share_out(stocks, count, settings.scatter, seed);
  std::vector<Yield> yields(stocks.size());
  parallel_for(stocks.size(), 1, [&](size_t i) {
    Breaker breaker(stocks[i], settings, size, seed + (uint64_t{i} << 32));
    yields[i] = stocks[i].share == 1 ? breaker.whole() : breaker.broken();
  });

  Yield all;
  std::map<std::string, size_t> namesakes;
  for (Yield& yield : yields) {
    all.merged += yield.merged;
    all.strays += yield.strays;
    for (Part& piece : yield.pieces) {
      if (piece.mesh.triangles.empty()) continue;
      if (yield.pieces.size() > 1) piece.name += fmt::format("_{}", namesakes[piece.name]++);
      all.pieces.push_back(std::move(piece));
    }
  }
  report(all, count, stocks, notes);
  progress("cut", 1);
  return std::move(all.pieces);
}

}  // namespace vatbake::sim
