// The rows and contacts that are active in a step, as one linear system in the bodies' velocities.
#pragma once

#include "sim/bones/reading.h"

namespace vatbake::sim {

/// What an active row or contact adds to the system.
struct Term {
  Gradient gradient;
  double weight = 0;  // the impulse that it gives for each unit of rate that it lacks
  double push = 0;    // the further impulse that it would give if no velocity changed
  double change = 0;  // the further impulse that it does give; `solve` sets this

  enum class Source : uint8_t { row, contact, friction };
  Source source = Source::row;
  size_t index = 0;  // of the row or the contact
  RowState* state = nullptr;
  double start = 0;      // its value at the step's start
  double value = 0;      // its value at the end of the step that was last tried
  double target = 0;     // its value at the step's end; a soft term falls short of it
  double softness = 0;   // how far its rate falls short for each unit of impulse
  double tolerance = 0;  // of its value
  double strongest = 0;  // the largest impulse that it gives before it turns soft
};

class BodySystem {
 public:
  explicit BodySystem(std::span<const Link> links);

  /// Gives the bodies the impulse that each term has so far.
  void apply_impulses(std::span<const Term> terms, std::span<BodyState> bodies);

  /// Call this once the terms' gradients and weights are set, and before `solve`.
  void factor(std::span<const Term> terms);

  /// Sets each term's `change` from the pushes.
  void solve(std::span<Term> terms);

  /// Gives the bodies the change of velocity that the last `solve` found.
  void apply_solution(std::span<BodyState> bodies) const;

 private:
  struct Mass {
    MatrixBlock block{};
    double inverse = 0;
    Mat3 inverse_inertia;
  };

  void add_impulse(const Gradient& gradient, double impulse);

  std::vector<Mass> masses_;
  std::vector<size_t> firsts_;
  std::vector<Spatial> sums_;  // by body: impulses, and after a solve, changes of velocity
  Banded matrix_;
};

}  // namespace vatbake::sim
