#include "sim/fracture/fracture.h"

#include <fmt/core.h>

#include <utility>

#include "sim/core/parallel.h"
#include "sim/fracture/made_of/guess.h"
#include "sim/fracture/repair/hollow.h"

namespace vatbake::sim {
namespace {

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

RepairedBlock repair_block(Block block, const WholeModel& whole, const MadeOfGuesser& guesser,
                           const RepairSettings& settings, Tally& tally) {
  const auto source = std::make_shared<BlockSource>();
  source->mesh.uv_sets.resize(1);  // the inside needs one
  for (Part& part : block.parts) {
    append(source->mesh, std::move(part.mesh));
    source->part_names.push_back(std::move(part.name));
    source->part_ends.push_back(source->mesh.triangles.size());
  }
  const std::vector<uint8_t> separations = guesser.separations(*source);
  return {source, closed_shells(source->mesh, whole, settings, tally, separations),
          block.stays_whole};
}

void give_whole_parts_blocks(std::vector<RepairedBlock>& blocks) {
  for (size_t i = 0, count = blocks.size(); i < count; ++i) {
    if (blocks[i].stays_whole) continue;
    const std::shared_ptr<const BlockSource> source = blocks[i].source;
    std::map<size_t, std::vector<ClosedShell>> by_part;
    for (ClosedShell& closed : std::exchange(blocks[i].shells, {})) {
      (closed.made_of == MadeOf::whole ? by_part[source->part_of(closed.source)] : blocks[i].shells)
          .push_back(std::move(closed));
    }
    for (auto& [part, shells] : by_part) blocks.push_back({source, std::move(shells), true});
  }
}

void hollow_model(RepairedModel& model, std::optional<double> thickness, Tally& tally,
                  Notes& notes) {
  std::vector<ClosedShell*> shells;
  for (RepairedBlock& block : model.blocks) {
    for (ClosedShell& closed : block.shells) {
      if (!block.stays_whole && closed.made_of != MadeOf::foliage &&
          closed.made_of != MadeOf::metal)
        shells.push_back(&closed);
    }
  }
  const double wall = hollow_out(shells, thickness, tally);
  if (!thickness && wall > 0)
    notes.info("chose_hollow", fmt::format("Giving the model walls {:.3g} m thick.", wall));
  for (RepairedBlock& block : model.blocks)
    std::erase_if(block.shells,
                  [](const ClosedShell& closed) { return closed.shell.facets.empty(); });
}

}  // namespace

RepairedModel repair_model(std::vector<Block> blocks, const Palette& palette,
                           const MadeOfSettings& made_of, const RepairSettings& settings,
                           Notes& notes, const Progress& progress) {
  progress("repair", 0);
  RepairedModel model{std::vector<RepairedBlock>(blocks.size())};
  const WholeModel whole = whole_model_of(blocks, model.bounds);
  MadeOfGuesser guesser(made_of, palette);
  std::vector<Tally> tallies(blocks.size());
  parallel_for(blocks.size(), 1, [&](size_t i) {
    model.blocks[i] = repair_block(std::move(blocks[i]), whole, guesser, settings, tallies[i]);
  });
  for (RepairedBlock& block : model.blocks) {
    guesser.decide(block.shells, *block.source);
    for (ClosedShell& closed : block.shells) {
      if (closed.made_of == MadeOf::metal) open_up_band(closed, whole, settings);
    }
  }
  give_whole_parts_blocks(model.blocks);

  Tally tally;
  for (const Tally& more : tallies) add(tally, more);
  if (settings.hollow != 0) hollow_model(model, settings.hollow, tally, notes);
  std::erase_if(model.blocks, [](const RepairedBlock& block) { return block.shells.empty(); });
  report(tally, notes);
  guesser.report(notes);
  progress("repair", 1);
  return model;
}

}  // namespace vatbake::sim
