// The interface of everything that frees or pushes pieces.
//
// A force has a settings struct S, listed in forces.h, and two functions:
//
//   Settings settings_of(S&);
//   std::unique_ptr<Force> make_force(const S&, const Setup&, Notes&);  // null if it is off
#pragma once

#include <memory>

#include "sim/collapse/assembly.h"
#include "sim/core/notes.h"
#include "sim/fields/region.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

/// What the forces expect to do. The loop sizes the bowl and the run from it.
struct Forecast {
  std::vector<bool> may_free;        // by piece
  std::vector<double> throw_speeds;  // m/s sideways, by piece
  double busy_until = 0;             // s, when the last thing that is planned happens
  std::vector<SweepBox> boxes;       // for previews to draw

  void may_free_any() { may_free.assign(may_free.size(), true); }
};

class Force {
 public:
  virtual ~Force() = default;

  /// Adds to what the forces before it have said.
  virtual void forecast(Forecast& /*forecast*/) const {}
  /// Once, before the first step.
  virtual void start(Assembly& /*assembly*/) {}
  virtual void before_step(Assembly& /*assembly*/) {}

  /// The speed in m/s above which it wants to hear of impacts, if it does.
  [[nodiscard]] virtual std::optional<double> least_impact() const { return std::nullopt; }
  /// After a step. It may hear of slower impacts too, which another force asked for.
  virtual void on_impact(Assembly& /*assembly*/, const Impact& /*impact*/) {}

  /// In each frame, for a force with bodies of its own that are to be baked.
  virtual void record(Assembly& /*assembly*/, Motion& /*thrown*/) const {}
};

}  // namespace vatbake::sim
