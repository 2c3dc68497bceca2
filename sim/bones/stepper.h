// One step of a chain. Impulses along the rows' gradients at the start of the step are solved for
// directly, all at once, so that the rows hold at its end (SHAKE: Ryckaert, Ciccotti and
// Berendsen, 1977). That neither stretches nor damps. Springs are soft rows of the same system.
#pragma once

#include "sim/bones/system.h"

namespace vatbake::sim {

struct Iterations {
  int pre = 12;  // the most times that a step changes which limits and contacts act
  int post = 6;  // and that it then corrects what drift is left
};

class Stepper {
 public:
  enum class Hold : uint8_t { free, low, high, always, overpowered };

  struct Effort {
    Hold hold = Hold::free;
    double impulse = 0;
    double rate = 0;  // of a spring's value, in the last step
  };

  /// All that one step hands to the next.
  struct State {
    std::vector<BodyState> bodies;
    std::vector<Effort> efforts;  // one a row
    std::vector<double> values;   // likewise
    double last_step = 0;         // s
  };

  Stepper(std::vector<Link> links, bool is_pinned, Iterations iterations);

  [[nodiscard]] std::span<const Link> links() const { return links_; }
  [[nodiscard]] std::span<const Row> rows() const { return rows_; }
  [[nodiscard]] double length() const { return length_; }

  /// After the bodies or the drive have been moved by other means than a step.
  void read(State& state, const Drive& drive) const;

  /// Whether every row was met.
  bool step(State& state, const Drive& from, const Drive& to, double seconds);

 private:
  void resume_efforts(State& state, const Drive& from, const Drive& to);
  void aim_friction(State& state, size_t contact, const Drive& from, const Drive& to);
  void aim_spring(const State& state, Term& term) const;
  void aim_limit(const State& state, Term& term, const Drive& to) const;
  [[nodiscard]] Range eased_range(const State& state, size_t row, const Drive& to) const;
  void kick(State& state, const Drive& drive);
  void build_system(const State& state, const Drive& from, const Drive& to);
  void try_step(const State& state, const Drive& to, std::span<const size_t> rows);
  [[nodiscard]] double shortfall(const State& state, const Term& term) const;
  bool find_shortfalls(const State& state);
  bool take_up(State& state, size_t row, const Drive& to) const;
  bool let_go(State& state, const Term& term);
  bool revise_holds(State& state, const Drive& to);

  std::vector<Link> links_;
  std::vector<Row> rows_;
  std::vector<size_t> every_row_;
  std::vector<size_t> limits_;      // the rows that can start or stop acting within a step
  std::vector<double> tolerances_;  // m or rad, one a row
  Iterations iterations_;
  double length_ = 0;
  double mass_ = 0;

  // Scratch space for a step.
  double seconds_ = 0;
  double kick_seconds_ = 0;  // since the middle of the last step, to which velocities belong
  RowSystem system_;
  std::vector<Term> frictions_;  // by row
  std::vector<size_t> acting_;
  std::vector<size_t> let_go_;
  std::vector<double> changes_;  // by term
  std::vector<BodyState> trial_;
  std::vector<double> trial_values_;
};

}  // namespace vatbake::sim
