// An animation stack: layers of curves that give properties their values over time.
#pragma once

#include "io/fbx/euler.h"
#include "io/fbx/read/curve.h"
#include "io/fbx/read/scene.h"

namespace vatbake::io::fbx {

/// What one layer says about one property. A single number is held in x.
struct LayerValue {
  size_t layer = 0;
  std::array<std::optional<double>, 3> still;  // for a part with no curve
  std::array<const Curve*, 3> curves{};
};

struct TakeLayer {
  enum class Mode { add, replace, mix };

  Mode mode = Mode::add;
  bool composes_turns = true;  // as turns, and not angle by angle
  bool multiplies_scales = true;
  double percent = 100;
  const Curve* percent_curve = nullptr;
};

/// What a property is, which decides how its layers combine.
enum class Quantity { plain, turn, scale };

struct Take {
  const Element* stack = nullptr;
  double start = 0;     // s
  double duration = 0;  // s
  double rate = 30;     // frames a second
  bool jumps = false;   // some curve is stepped
  std::vector<TakeLayer> layers;
  std::map<const Element*, Curve> curves;
  std::map<std::pair<Id, std::string_view>, std::vector<LayerValue>> properties;

  /// Lowest layer first. Empty if the take does not animate that property.
  [[nodiscard]] std::span<const LayerValue> find(const Element& owner,
                                                 std::string_view property) const;
  [[nodiscard]] bool varies(std::span<const LayerValue> values) const;

  /// `time` counts from the take's start, and `rest` is the property's own value.
  [[nodiscard]] Vec3 value(std::span<const LayerValue> values, Vec3 rest, double time,
                           Quantity quantity = Quantity::plain) const;
};

/// The frames a second that the file's settings state.
[[nodiscard]] double stated_rate(const Element& settings);

/// Those that have a key, in the file's order.
[[nodiscard]] std::vector<Take> read_takes(const Scene& scene);

}  // namespace vatbake::io::fbx
