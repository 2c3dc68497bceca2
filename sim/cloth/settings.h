// The settings of cloth: which mesh it is, what it is made of, and what acts on it.
#pragma once

#include "sim/cloth/solver/fabric.h"
#include "sim/fields/collider.h"
#include "sim/fields/wind.h"

namespace vatbake::sim {

enum class Pin { top, left, right, skin, paint, none };
enum class PaintChannel { red, green, blue, alpha };

/// All that decides the proxy and its pins.
struct GarmentSettings {
  std::vector<std::string> meshes;
  int subdivisions = 0;
  std::vector<Pin> pins;
  double pin_width = 0;                // m
  std::optional<double> max_distance;  // m
  size_t paint_set = 0;
  PaintChannel pin_channel = PaintChannel::red;
  std::optional<PaintChannel> distance_channel;
  std::optional<size_t> proxy_points;
  bool collides_with_body = true;
  std::vector<std::string> body_meshes;
};

enum class FabricKind { silk, cotton, canvas, leather };

/// A named fabric, and the figures that are to differ from its own.
struct FabricSettings {
  FabricKind kind = FabricKind::cotton;
  std::optional<double> density;
  std::optional<double> stretch;
  std::optional<double> shear;
  std::optional<double> bend;
  double max_stretch = Fabric().max_stretch;
  double friction = Fabric().friction;
};

[[nodiscard]] Fabric fabric_of(const FabricSettings& settings);

/// All that decides how a garment moves.
struct ClothPhysics {
  FabricSettings fabric;
  ClothAir air;
  double gravity = earth_gravity;  // m/s²
  double wind_speed = 0;           // m/s
  Vec3 wind_direction{1, 0, 0};
  double gusts = 0.25;
  std::vector<std::string> windy_clips{"*"};
  std::vector<Wind> winds;
  std::vector<Collider> colliders;
  bool has_ground = true;
  std::optional<double> ground_level;  // m
  std::optional<double> margin;        // m
  bool collides_with_itself = true;
  std::optional<double> preroll;  // s
  int max_substeps = 256;
};

[[nodiscard]] Settings settings_of(GarmentSettings& garment);
[[nodiscard]] Settings settings_of(ClothPhysics& physics);

inline constexpr size_t most_proxy_points = 200'000;

}  // namespace vatbake::sim
