// The settings of `vatbake collapse`.
#pragma once

#include "bake/output_settings.h"
#include "bake/pieces.h"
#include "sim/fracture/collision/proxy.h"
#include "sim/rigid/collapse.h"

namespace vatbake::bake {

enum class FloorKind { bowl, ground, none };

struct SweepSettings {
  sim::SweepDirection direction = sim::SweepDirection::down;
  double start = 0;                // s
  std::optional<double> duration;  // s; longer makes the building peel, shorter makes it drop
  std::vector<sim::SweepBox> boxes;
  std::vector<std::string> pin;
};

struct CollapseJob : Job {
  size_t frames = 120;
  double fps = 30;
  PieceSettings pieces;
  SweepSettings sweep;
  sim::KickSettings kick;
  sim::PhysicsSettings physics;
  sim::CollisionSettings collision;
  FloorKind floor = FloorKind::bowl;
  std::optional<double> ground_level;  // m
  sim::BowlSettings bowl;
  PackSettings pack;
  OutputSettings files;
};

[[nodiscard]] Settings collapse_settings(CollapseJob& job);

}  // namespace vatbake::bake
