// The contacts that one thread solves, in batches.
#pragma once

#include <vector>

#include "sim/rigid/collision/body_view.h"
#include "sim/rigid/collision/manifold.h"
#include "sim/rigid/solver/contact_batch.h"

namespace vatbake::sim {

/// How a body or a section answers an impulse. All but the centre is zero if it is not free.
struct Inertia {
  btVector3 center{0, 0, 0};
  float inverse_mass = 0;
  std::array<float, 6> inverse{};  // xx, yy, zz, yz, xz, xy, in world space
};

/// What all the zones of one step share. Each list goes by body.
struct StepInput {
  std::span<const BodyView> views;
  std::span<const Inertia> inertias;
  float seconds = 0;
  float least_bounce = 0;  // a slower impact does not bounce, or nothing would settle
};

/// The touches are sorted into zones in this many shares at once.
inline constexpr size_t touch_shares = 4;

class Zone {
 public:
  /// Each has a cache line to itself, as threads add to them side by side.
  struct alignas(64) Share : std::vector<const Touch*> {};

  std::array<Share, touch_shares> touches;

  /// Packs the touches into batches, and applies the last step's impulses. `colors` is scratch
  /// space, by body. Zones that share no free body may work at the same time.
  void prepare(const StepInput& input, std::span<uint64_t> colors, Velocity* velocities);

  [[nodiscard]] std::span<ContactBatch> batches() {
    return std::span(batches_).first(lanes_.size());
  }

  /// Hands the impulses back to the manifolds.
  void keep_impulses() const;

 private:
  using Lanes = std::array<const Touch*, batch_width>;

  void fill_lanes(std::span<const Inertia> inertias, std::span<uint64_t> colors);

  std::vector<std::vector<const Touch*>> bins_;  // by colour, and then by how much work they are
  std::vector<Lanes> lanes_;
  std::vector<ContactBatch> batches_;
};

}  // namespace vatbake::sim
