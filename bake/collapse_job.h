// The settings of `vatbake collapse`.
#pragma once

#include "bake/output_settings.h"
#include "bake/pieces.h"
#include "sim/fracture/collision/proxy.h"
#include "sim/rigid/collapse.h"
#include "sim/rigid/ending.h"

namespace vatbake::bake {

enum class FloorKind { bowl, ground, none };

struct SweepSettings {
  sim::SweepDirection direction = sim::SweepDirection::down;
  double start = 0;                // s
  std::optional<double> duration;  // s; longer makes the building peel, shorter makes it drop
  std::vector<sim::SweepBox> boxes;
  std::vector<std::string> pin;
  std::vector<sim::SweepSphere> spheres;
  double jitter = 0;  // s
};

struct PieceRule {
  std::vector<std::string> names{"*"};
  std::vector<std::string> materials{"*"};
  std::optional<double> density;
  std::optional<double> friction;
  std::optional<double> bounce;
};

struct ColliderSettings {
  std::vector<std::string> nodes;
  std::vector<io::Path> files;
  bool are_baked = false;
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
  sim::Controls controls;
  std::vector<PieceRule> rules;
  ColliderSettings colliders;
  sim::EndingSettings ending;
  bool skips_hidden = false;
  size_t event_count = 0;
  std::vector<std::string> sockets{"SOCKET_*"};
};

[[nodiscard]] Settings collapse_settings(CollapseJob& job);

/// Those of them that direct it.
[[nodiscard]] Settings control_settings(CollapseJob& job);

}  // namespace vatbake::bake
