// The settings of `vatbake collapse`.
#pragma once

#include "bake/collapse/encode.h"
#include "bake/collapse/finish.h"
#include "bake/collapse/scenery.h"
#include "bake/collapse/simulate.h"
#include "bake/export/output_settings.h"
#include "bake/fracture/pieces.h"
#include "sim/fracture/hulls/bodies.h"

namespace vatbake::bake {

enum class Preset { crumble, implode, topple, explode, breach, shatter };

struct PresetSettings {
  std::optional<Preset> kind;
  std::optional<double> toward;  // rad, from +x toward +z
};

[[nodiscard]] Settings settings_of(PresetSettings& preset);

/// One member for each stage, in the order in which they run.
struct CollapseJob : Job {
  std::set<std::string> given;  // the keys that have been set, which a preset leaves alone
  PresetSettings preset;
  ScenerySettings scenery;
  PieceSettings pieces;
  sim::CollisionSettings collision;
  std::vector<PieceRule> rules;
  std::optional<uint64_t> motion_seed;
  std::optional<io::Path> lock;
  sim::CollapseSettings motion;
  size_t chips = 0;
  sim::EndingSettings ending;
  sim::ReviseSettings revise;
  sim::EventSettings events;
  PackSettings pack;
  RubbleSettings rubble;
  OutputSettings files;
};

[[nodiscard]] Settings settings_of(CollapseJob& job);

/// Fills in the defaults that stages and rubble call for, and refuses what cannot go with them.
void resolve_stages(CollapseJob& job);

/// The keys of each kind of table that a job can hold, as Markdown.
[[nodiscard]] std::string collapse_reference();

}  // namespace vatbake::bake
