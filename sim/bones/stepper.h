// One time step of a chain of bodies. It neither stretches the chain nor damps its swing.
// stepper.cpp has the equations.
#pragma once

#include "sim/bones/system.h"

namespace vatbake::sim {

struct Iterations {
  int pre = 12;  // the most times that a step changes which limits and contacts are active
  int post = 6;  // the most times that it corrects the remaining error after each change
};

class Stepper {
 public:
  /// Whether a row takes part in a step.
  enum class Activity : uint8_t {
    inactive,   // it is within its range
    at_low,     // it is held at the low end of its range
    at_high,    // it is held at the high end of its range
    always,     // a locked row, a spring, or the friction of a loaded contact
    saturated,  // a contact or a pin that has given its largest impulse in this step
  };

  struct RowState {
    Activity activity = Activity::inactive;
    double impulse = 0;
    double rate = 0;  // of a spring's value, in the last step
  };

  /// All that one step hands to the next.
  struct State {
    std::vector<BodyState> bodies;
    std::vector<RowState> row_states;  // one for each row
    std::vector<double> values;        // m or rad, one for each row
    double last_step = 0;              // s
  };

  Stepper(std::vector<Link> links, bool is_pinned, Iterations iterations);

  [[nodiscard]] std::span<const Link> links() const { return links_; }
  [[nodiscard]] std::span<const Row> rows() const { return rows_; }
  [[nodiscard]] double length() const { return length_; }

  /// Brings the rows' values up to date, after something other than a step has moved the bodies.
  void read(State& state, const Drive& drive) const;

  /// Returns whether every row was met within its tolerance.
  bool step(State& state, const Drive& from, const Drive& to, double seconds);

 private:
  void warm_start(State& state, const Drive& from, const Drive& to);
  void set_friction_targets(State& state, size_t contact, const Drive& from, const Drive& to);
  void set_spring_target(const State& state, Term& term) const;
  void set_limit_target(const State& state, Term& term, const Drive& to) const;
  [[nodiscard]] Range recovery_range(const State& state, size_t row, const Drive& to) const;
  void integrate_velocities(State& state, const Drive& drive);
  void build_system(const State& state, const Drive& from, const Drive& to);
  void try_step(const State& state, const Drive& to, std::span<const size_t> rows);
  [[nodiscard]] double residual(const State& state, const Term& term) const;
  bool find_residuals(const State& state);
  bool activate(State& state, size_t row, const Drive& to) const;
  bool deactivate(State& state, const Term& term);
  bool update_active_rows(State& state, const Drive& to);

  std::vector<Link> links_;
  std::vector<Row> rows_;
  std::vector<size_t> every_row_;
  std::vector<size_t> limits_;      // the rows that can become active or inactive in a step
  std::vector<double> tolerances_;  // m or rad, one a row
  Iterations iterations_;
  double length_ = 0;
  double mass_ = 0;

  // Scratch space for a step.
  double seconds_ = 0;
  double velocity_seconds_ = 0;  // from the middle of the last step to the middle of this one
  RowSystem system_;
  std::vector<Term> frictions_;  // by row
  std::vector<size_t> active_;
  std::vector<size_t> deactivated_;
  std::vector<double> changes_;  // by term
  std::vector<BodyState> trial_;
  std::vector<double> trial_values_;
};

}  // namespace vatbake::sim
