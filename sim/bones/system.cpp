// Builds the matrix that takes the active rows' impulses λ to the changes in their rates. For rows
// i and j, summed over the bodies that both act on:
//
//   A(i, j) = Σ (ui · uj / m + wi · I⁻¹ wj)       and the softness s is added to A(i, i)
//
// u and w are the linear and angular parts of a row's gradient on that body, m is the body's mass,
// and I is its inertia in world axes. In all, A = J M⁻¹ Jᵀ + diag s. A row acts only on its own
// link and on the link before it, so with the rows in order of link, A is banded (banded.cpp).
#include "sim/bones/system.h"

#include <utility>

namespace vatbake::sim {
namespace {

// Two limits or contacts can say the same thing, which would make the matrix singular. Enlarging
// the diagonal by this share lets them split the load.
constexpr double regularization = 1e-5;

}  // namespace

RowSystem::RowSystem(std::span<const Link> links, size_t rows) : terms_(rows), matrix_(rows) {
  for (const Link& link : links) masses_.push_back({1 / link.mass, link.inertia.gjInverse()});
}

/// How much an impulse along a term changes its own rate, and those of the terms before it.
inline void RowSystem::add_couplings(size_t index, size_t parent_start, size_t start) {
  Term& term = terms_[index];
  const bool has_parent = term.link > 0 && is_joint(term.kind);
  const Spatial body = masses_[term.link].response(term.gradient.body);
  const Spatial parent =
      has_parent ? masses_[term.link - 1].response(term.gradient.parent) : Spatial();
  term.response = {body, parent};
  const size_t first = has_parent ? parent_start : start;
  const std::span<double> entries = matrix_.add_row(first);
  for (size_t i = first; i < start; ++i) entries[i - first] = parent.dot(terms_[i].gradient.body);
  for (size_t i = start; i <= index; ++i) {
    const Gradient& other = terms_[i].gradient;
    entries[i - first] = body.dot(other.body) + (has_parent ? parent.dot(other.parent) : 0);
  }
  if (term.kind != RowKind::slide) entries.back() *= 1 + regularization;
  entries.back() += term.softness;
}

void RowSystem::factor() {
  matrix_.clear();
  size_t index = 0;
  size_t start = 0;  // of a link's terms
  for (size_t link = 0; link < masses_.size(); ++link) {
    const size_t parent_start = std::exchange(start, index);
    for (; index < size_ && terms_[index].link == link; ++index)
      add_couplings(index, parent_start, start);
  }
  matrix_.factor();
}

}  // namespace vatbake::sim
