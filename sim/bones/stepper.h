// One step of a chain. Impulses along the rows' gradients at the start of the step are solved for
// directly, all at once, so that the rows hold at its end (SHAKE: Ryckaert, Ciccotti and
// Berendsen, 1977). That neither stretches nor damps. Springs are soft rows of the same system.
#pragma once

#include "sim/bones/banded.h"
#include "sim/bones/rows.h"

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
    std::vector<Effort> efforts;    // one a row
    std::vector<Reading> readings;  // likewise
    double last_step = 0;           // s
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
  /// A row's terms in this step.
  struct Goal {
    Range range;          // eased, so that a bad start is put right gently
    double rate = 0;      // that a soft row would have, were it hard
    double softness = 0;  // the rate that it gives up for a unit of impulse
    double most = 0;      // impulse
    bool was_let_go = false;
    Vec3 spin{0};  // that a unit of impulse gives its body
    Vec3 parent_spin{0};
  };

  void kick(State& state, const Drive& drive, double seconds);
  void aim_spring(const State& state, size_t row, double kick_seconds);
  void aim_friction(State& state, size_t contact, const Drive& from, const Drive& to);
  void aim_limit(const State& state, size_t row, const Drive& to);
  void push(State& state, size_t row, double impulse);
  void try_step(const State& state, const Drive& to, std::span<const size_t> rows);
  bool revise_hold(State& state, size_t row);
  void aim_rows(State& state, const Drive& from, const Drive& to, double kick_seconds);
  [[nodiscard]] double coupling(const State& state, size_t row, size_t earlier) const;
  void factor(const State& state);
  [[nodiscard]] double shortfall(const State& state, size_t row) const;
  [[nodiscard]] bool is_met(const State& state) const;

  std::vector<Link> links_;
  std::vector<Row> rows_;
  std::vector<size_t> every_row_;
  Iterations iterations_;
  double length_ = 0;
  double mass_ = 0;
  std::vector<double> inverse_masses_;
  std::vector<Mat3> local_inverses_;

  // Scratch space for a step.
  double seconds_ = 0;
  std::vector<Mat3> inverse_inertias_;
  std::vector<Goal> goals_;
  std::vector<BodyState> trial_;
  std::vector<Reading> trial_readings_;
  std::vector<size_t> acting_;
  std::vector<double> changes_;
  Banded system_;
};

}  // namespace vatbake::sim
