// Each term has a gradient J, a weight w and a push p. With M the bodies' masses and inertias, the
// change Δv of their velocities and the further impulses Δλ satisfy
//
//   M Δv = Σ Jᵀ Δλ        Δλ = p − w J Δv        and so        (M + Σ w Jᵀ J) Δv = Σ Jᵀ p
//
// That matrix has a block for each body, and one for each two bodies that a term joins, so it is
// banded (banded.cpp). Its size does not depend on the number of terms, and it is never singular,
// however many contacts and limits say the same thing.
#include "sim/bones/system.h"

namespace vatbake::sim {
namespace {

/// Adds `weight` a bᵀ, where both are 0 before `First`. Of a symmetric block, only the lower half
/// is read.
template <size_t First, bool IsSymmetric>
void add_outer(MatrixBlock& block, const Spatial& a, const Spatial& b, double weight) {
  const Spatial own = a;
#pragma GCC unroll 6
  for (size_t column = First; column < 6; ++column)
    add_scaled(block[column], own, weight * b[column], IsSymmetric ? column : First);
}

template <size_t First>
void add_term_to(Banded& matrix, const Gradient& gradient, double weight) {
  const auto& [on_link, on_other, link, other, is_angular] = gradient;
  add_outer<First, true>(matrix.at(link, link), on_link, on_link, weight);
  if (!gradient.has_other()) return;
  add_outer<First, false>(matrix.at(link, other), on_link, on_other, weight);
  add_outer<First, true>(matrix.at(other, other), on_other, on_other, weight);
}

}  // namespace

BodySystem::BodySystem(std::span<const Link> links) : firsts_(links.size()), sums_(links.size()) {
  for (const Link& link : links) {
    MatrixBlock& block =
        masses_.emplace_back(Mass{{}, 1 / link.mass, link.inertia.gjInverse()}).block;
    for (size_t i = 0; i < 3; ++i) {
      block[i][i] = link.mass;
      for (size_t j = 0; j < 3; ++j) block[3 + i][3 + j] = link.inertia.x[i][j];
    }
  }
}

inline void BodySystem::add_impulse(const Gradient& gradient, double impulse) {
  add_scaled(sums_[gradient.link], gradient.on_link, impulse);
  if (gradient.has_other()) add_scaled(sums_[gradient.other], gradient.on_other, impulse);
}

void BodySystem::apply_impulses(std::span<const Term> terms, std::span<BodyState> bodies) {
  for (Spatial& sum : sums_) sum = {};
  for (const Term& term : terms) add_impulse(term.gradient, term.state->impulse);
  for (size_t i = 0; i < bodies.size(); ++i) {
    bodies[i].velocity += linear_of(sums_[i]) * masses_[i].inverse;
    bodies[i].spin += angular_of(sums_[i]) * masses_[i].inverse_inertia;
  }
}

void BodySystem::factor(std::span<const Term> terms) {
  for (size_t i = 0; i < firsts_.size(); ++i) firsts_[i] = i;
  for (const Term& term : terms)
    firsts_[term.gradient.link] = std::min(firsts_[term.gradient.link], term.gradient.other);
  matrix_.reshape(firsts_);
  for (size_t i = 0; i < firsts_.size(); ++i) {
    for (size_t j = firsts_[i]; j < i; ++j) matrix_.at(i, j) = {};
    matrix_.at(i, i) = masses_[i].block;
  }
  for (const Term& term : terms) {
    // An angle's gradient has no linear part.
    if (term.gradient.is_angular)
      add_term_to<3>(matrix_, term.gradient, term.weight);
    else
      add_term_to<0>(matrix_, term.gradient, term.weight);
  }
  matrix_.factor();
}

void BodySystem::solve(std::span<Term> terms) {
  for (Spatial& sum : sums_) sum = {};
  for (const Term& term : terms) add_impulse(term.gradient, term.push);
  matrix_.solve(sums_);
  for (Term& term : terms) {
    const Gradient& gradient = term.gradient;
    double rate = dot(gradient.on_link, sums_[gradient.link]);
    if (gradient.has_other()) rate += dot(gradient.on_other, sums_[gradient.other]);
    term.change = term.push - term.weight * rate;
  }
}

void BodySystem::apply_solution(std::span<BodyState> bodies) const {
  for (size_t i = 0; i < bodies.size(); ++i) {
    bodies[i].velocity += linear_of(sums_[i]);
    bodies[i].spin += angular_of(sums_[i]);
  }
}

}  // namespace vatbake::sim
