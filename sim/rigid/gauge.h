// Measures how far apart two pieces are, or how deep in each other, wherever they are placed.
#pragma once

#include <memory>
#include <optional>

#include "sim/scene/body.h"
#include "sim/scene/motion.h"

namespace vatbake::sim {

struct Gap {
  double distance = 0;   // m; negative in overlap
  Vec3 normal{0, 1, 0};  // from the second piece toward the first
};

class Gauge {
 public:
  explicit Gauge(std::span<const Body> bodies);
  Gauge(const Gauge&) = delete;
  Gauge& operator=(const Gauge&) = delete;
  ~Gauge();

  /// Placements are about the centres of mass, and their scale is ignored. None if the gap is more
  /// than `within` metres.
  [[nodiscard]] std::optional<Gap> gap(size_t a, const Placement& placement_a, size_t b,
                                       const Placement& placement_b, double within) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vatbake::sim
