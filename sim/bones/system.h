// The rows that are active in a step, as one linear system from impulses to changes of rate.
#pragma once

#include "sim/bones/banded.h"
#include "sim/bones/reading.h"

namespace vatbake::sim {

/// What an active row adds to the system.
struct Term {
  Gradient gradient;
  Gradient response;    // the motion that a unit of impulse gives
  double target = 0;    // its value at the step's end; a soft row falls short of it
  double softness = 0;  // how far its rate falls short for each unit of impulse
  size_t row = 0;
  size_t link = 0;
  RowKind kind = RowKind::slide;
};

class RowSystem {
 public:
  RowSystem(std::span<const Link> links, size_t rows);

  /// Turns a link's inertia into world axes, as the link lies at the step's start.
  void turn_inertia(size_t link, const Mat3& to_world) {
    masses_[link].inverse_inertia = to_world.transposed() * masses_[link].local_inverse * to_world;
  }

  void clear() { size_ = 0; }

  /// Add terms in order of link. The caller sets the gradient, the target and the softness.
  [[nodiscard]] Term& add(size_t index, const Row& row) {
    Term& term = terms_[size_++];
    term.row = index;
    term.link = row.link;
    term.kind = row.kind;
    return term;
  }

  /// Call this once every term is set, and before `solve`.
  void factor();

  [[nodiscard]] std::span<const Term> terms() const { return {terms_.data(), size_}; }

  /// Replaces the change of rate that each term needs with the impulse that gives it.
  void solve(std::span<double> values) const { matrix_.solve(values); }

 private:
  struct Mass {
    double inverse = 0;
    Mat3 local_inverse;
    Mat3 inverse_inertia;

    [[nodiscard]] Spatial response(const Spatial& gradient) const {
      return {gradient.linear * inverse, gradient.angular * inverse_inertia};
    }
  };

  void add_couplings(size_t index, size_t parent_start, size_t start);

  std::vector<Mass> masses_;
  std::vector<Term> terms_;
  size_t size_ = 0;
  Banded matrix_;
};

inline void push(std::span<BodyState> bodies, const Term& term, double impulse) {
  const auto add = [&](BodyState& body, const Spatial& response) {
    body.velocity += response.linear * impulse;
    body.spin += response.angular * impulse;
  };
  add(bodies[term.link], term.response.body);
  if (term.link > 0) add(bodies[term.link - 1], term.response.parent);
}

}  // namespace vatbake::sim
