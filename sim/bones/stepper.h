// One time step of some chains of bodies. It neither stretches a chain nor damps its swing.
// stepper.cpp has the equations.
#pragma once

#include "sim/bones/contacts.h"
#include "sim/bones/system.h"

namespace vatbake::sim {

struct Iterations {
  int pre = 12;  // the most times that a step changes which limits and contacts are active
  int post = 6;  // the most times that it corrects the remaining error after each change
};

class Stepper {
 public:
  /// All that one step hands to the next.
  struct State {
    std::vector<BodyState> bodies;
    std::vector<Deviation> deviations;  // one for each link
    std::vector<RowState> row_states;   // one for each row
    std::vector<RodContact> contacts;   // in order of pair and spot
    double last_step = 0;               // s
    double limit_error = 0;             // rad, the worst
    double gaps = 0;                    // m, of all joints and pins together

    /// The square of the fastest rate, in rad/s, at which tension makes a link vibrate sideways.
    double squared_vibration = 0;

    /// No gap has closed by more than `travelled` has grown, so a pair need not be looked at before
    /// that reaches its entry in `clear_until`. Both are in metres.
    double travelled = 0;
    std::vector<double> clear_until;
  };

  Stepper(std::vector<Link> links, bool is_pinned, Iterations iterations, Couplings couplings = {});

  [[nodiscard]] std::span<const Link> links() const { return links_; }
  [[nodiscard]] const Couplings& couplings() const { return couplings_; }

  /// Of the longest chain, in metres.
  [[nodiscard]] double length() const { return length_; }

  /// Without damping, the air and the springs' dampers do nothing.
  void set_damped(bool is_damped) { damping_ = is_damped ? 1 : 0; }

  /// Brings the state up to date, after something other than a step has moved the bodies.
  void read(State& state, const DriveView& drive);

  /// Returns whether every row was met within its tolerance.
  bool step(State& state, const DriveView& from, const DriveView& to, double seconds);

 private:
  /// What is worked out once for each link.
  struct LinkScale {
    double mass = 0;        // of its whole chain
    double length = 0;      // m, of its whole chain
    double inertia = 0;     // about that of its whole chain
    double extent = 0;      // m, from its centre to its farthest rod end
    double free_angle = 0;  // rad; with a smaller deviation, no angle is at its limit
    double vibration = 0;   // its sideways frequency squared, in (rad/s)² for each newton
  };

  void measure_links();
  [[nodiscard]] double tolerance_of(const Row& row) const;
  [[nodiscard]] double farthest_move(std::span<const BodyState> bodies) const;
  void integrate_velocities(State& state, const DriveView& drive) const;
  void find_contacts(State& state, const ChainPose& start, double margin);
  Term& add_term(Term::Source source, size_t index, RowState& state);
  void add_row_term(State& state, size_t row, const ChainPose& start, const GradientReader& reader);
  void add_contact_term(State& state, size_t index, const ChainPose& start);
  void add_friction_terms(State& state, size_t index, const ChainPose& start, const DriveView& to);
  void add_terms(State& state, const ChainPose& start, const DriveView& to);
  void set_spring_target(Term& term) const;
  [[nodiscard]] Range recovery_range(const Row& row, double value) const;
  void soften(Term& term, const State& state) const;
  void try_step(const State& state, const DriveView& to);
  void set_push(Term& term) const;
  bool find_residuals(State& state, const ChainPose& end);
  bool release_terms(const State& state);
  void solve(State& state);
  bool activate_rows(State& state, const ChainPose& start, const ChainPose& end);
  bool activate_contacts(State& state, const ChainPose& start, const ChainPose& end);
  void finish(State& state);

  std::vector<Link> links_;
  std::vector<LinkScale> scales_;
  Couplings couplings_;
  std::vector<Row> rows_;
  std::vector<size_t> limits_;  // the rows that can become active or inactive in a step
  Iterations iterations_;
  double length_ = 0;
  double damping_ = 1;

  // Scratch space for a step.
  double seconds_ = 0;
  double per_second_ = 0;  // steps
  double last_seconds_ = 0;
  double velocity_seconds_ = 0;  // from the middle of the last step to the middle of this one
  double inactive_error_ = 0;    // rad, by which inactive limits are passed
  double inactive_gaps_ = 0;     // m, by which inactive slides are
  BodySystem system_;
  std::vector<Term> terms_;
  size_t term_count_ = 0;
  std::vector<const RowState*> released_;
  std::vector<RodContact> last_contacts_;
  std::vector<BodyState> trial_;
  std::vector<Deviation> trial_deviations_;
};

}  // namespace vatbake::sim
