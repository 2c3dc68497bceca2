// Boxes and spheres that move through a model, and when they reach a point.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/geometry/math.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

struct BoxKey {
  double time = 0;   // s
  Vec3 position{0};  // m, of the box's centre
  Vec3 size{1};      // m, from face to face
  Vec3 rotation{0};  // rad, about X, then Y, then Z; mixed as angles, so a key can turn many times
};

/// A box appears at its first key, moves linearly between keys, and stays at its last.
struct SweepBox {
  std::vector<BoxKey> keys;  // in order of time
};

/// Grows from nothing at `start` to its radius after `duration`.
struct SweepSphere {
  Vec3 center{0};
  double radius = 1;    // m
  double start = 0;     // s
  double duration = 0;  // s
};

[[nodiscard]] Settings settings_of(BoxKey& key);
[[nodiscard]] Settings settings_of(SweepBox& box);
[[nodiscard]] Settings settings_of(SweepSphere& sphere);

enum class SweepDirection { down, up, plus_x, minus_x, plus_z, minus_z, all, none };

/// A box whose leading face crosses `model` between two times, from the first of the points to the
/// last. Downward, it gathers speed as what it frees does. `all` holds everything from `start`.
[[nodiscard]] SweepBox preset_sweep(SweepDirection direction, const Box3& model,
                                    std::span<const Vec3> points, double start, double end);

/// Nothing before the first key.
[[nodiscard]] std::optional<BoxKey> box_at(const SweepBox& box, double time);

using ReleaseTimes = std::vector<std::optional<double>>;  // s; nothing for a piece that stays

/// The time at which a box first holds each point, or nothing if none does before `end`.
[[nodiscard]] ReleaseTimes release_times(std::span<const Vec3> points,
                                         std::span<const SweepBox> boxes, double end);

}  // namespace vatbake::sim
