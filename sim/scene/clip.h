// Keyed animation, as glTF has it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/geometry/transform.h"

namespace vatbake {

enum class Property { move, turn, scale, morph };
enum class Interpolation { linear, step, cubic };

/// Floats, as files have them, so that keys pass through unchanged.
struct Track {
  size_t node = 0;
  Property property = Property::move;
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times;   // s, rising; at least one
  std::vector<float> values;  // a turn is xyzw; a cubic key is slope in, value, slope out

  [[nodiscard]] size_t width() const {
    return values.size() / times.size() / (interpolation == Interpolation::cubic ? 3 : 1);
  }
};

struct Clip {
  std::string name;
  std::vector<Track> tracks;
};

using Pose = std::vector<Transform>;  // one for each node, in its parent's space

/// The time of its last key.
[[nodiscard]] double duration_of(const Clip& clip);

[[nodiscard]] bool is_constant(const Track& track);

/// The rate at which its linear tracks are keyed, if that is a whole number from 10 to 240.
[[nodiscard]] std::optional<double> key_rate(const Clip& clip);

/// Sets the property that the track animates, unless that is a morph. The end keys hold.
void sample(const Track& track, double time, Transform& transform);
void sample(const Clip& clip, double time, Pose& pose);
[[nodiscard]] std::vector<double> morph_weights(const Track& track, double time);

/// Adds a key to a linear track, of the property that it animates.
void add_key(Track& track, double time, const Transform& transform);

/// Makes each key what it would be `within` that transform.
void reparent(Track& track, const Transform& parent);

/// Drops keys of a linear track while it stays within `tolerance` of each, in its own unit or
/// radians.
[[nodiscard]] Track reduced(const Track& track, double tolerance);

/// Each whole frame before the end, and then the end.
[[nodiscard]] std::vector<double> frame_times(double duration, double fps);

}  // namespace vatbake
