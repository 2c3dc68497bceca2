// The target t and the softness s of each kind of term. stepper.cpp has the other symbols.
//
// A joint, limit, contact or pin has s = 0, and t is the end of its range that it has reached. One
// that starts far outside its range returns at a gentle speed.
//
// A spring has a stiffness K and a damping D. With its value c and its rate ċ in the last step, and
// Newmark's weights β for stiffness and γ for damping:
//
//   s = 1 / (β K h² + γ D k)
//   t = c + h (ċ − s (k (K c + D ċ) + β K (h² − h₀²) ċ))
//
// A contact or a pin that cannot be met, as when a chain is squeezed between two colliders, turns
// into a damper with s = 1 / (D h). Its force is then bounded, and it goes on pushing.
//
// For friction, C is how far the contact point moves along a tangent in the step, and t is how far
// the collider does. s = u / (μ λn), for the slip speed u, the coefficient μ and the contact's
// impulse λn in the last step.
#include "sim/bones/stepper.h"
#include "sim/bones/tolerances.h"

namespace vatbake::sim {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

// Newmark's weights. A quarter is the midpoint rule: stable at any stiffness, and with no damping.
// A damping weight of a half is exact, and a little more calms the fastest vibration.
constexpr double stiffness_weight = 0.25;
constexpr double damping_weight = 0.55;

// A contact that meets a rod end-on pushes askew, so that the chain buckles.
constexpr double buckling_tilt = 0.1;  // rad

/// The way in which a contact pushes. It tilts the way that the rod leans already, if it does.
Vec3 push_of(const Vec3& normal, const Vec3& along, bool is_deep) {
  const Vec3 lean = along - normal * along.dot(normal);
  const double squared = lean.length2() / along.length2();  // of the sine
  if (!(squared < buckling_tilt * buckling_tilt) || along.dot(normal) > 0) return normal;
  const double tilt = is_deep ? buckling_tilt : buckling_tilt - std::sqrt(squared);
  return normal + (squared > 1e-16 ? lean.normalized() : perpendicular(normal)) * tilt;
}

void set_softness(Term& term, double softness) {
  term.softness = softness;
  term.weight = 1 / softness;
  term.tolerance = term.strongest = unbounded;
}

}  // namespace

double Stepper::tolerance_of(const Row& row) const {
  return row.is_angular() ? angle_tolerance : length_tolerance * scales_[row.link].length;
}

inline Term& Stepper::add_term(Term::Source source, size_t index, RowState& state) {
  if (term_count_ == terms_.size()) terms_.emplace_back();
  Term& term = terms_[term_count_++];
  term.source = source;
  term.index = index;
  term.state = &state;
  term.softness = 0;
  return term;
}

inline void Stepper::set_spring_target(Term& term) const {
  const double stiffness = rows_[term.index].spring.stiffness;
  const double damping = rows_[term.index].spring.damping * damping_;
  const double rate = term.state->rate;
  // The force is averaged over each of the two steps, so a change of step puts no energy in.
  const double now = stiffness * stiffness_weight * seconds_ * seconds_;
  const double before = stiffness * stiffness_weight * last_seconds_ * last_seconds_;
  const double impulse =
      velocity_seconds_ * (stiffness * term.start + damping * rate) + (now - before) * rate;
  term.weight = now + velocity_seconds_ * damping * damping_weight;
  term.softness = 1 / term.weight;
  term.tolerance = term.strongest = unbounded;
  term.target = term.start + seconds_ * (rate - impulse * term.softness);
}

/// The row's range, widened if the row starts far outside it, so that it returns at a gentle speed.
Range Stepper::recovery_range(const Row& row, double value) const {
  const double way = recovery_speed * seconds_ * (row.is_angular() ? 1 : scales_[row.link].length);
  if (row.is_locked()) {
    const double nearest = std::clamp(row.range.low, value - way, value + way);
    return {nearest, nearest};
  }
  return {std::min(row.range.low, value + way), std::max(row.range.high, value - way)};
}

void Stepper::add_row_term(State& state, size_t row, const ChainPose& start,
                           const GradientReader& reader) {
  const Row& own = rows_[row];
  Term& term = add_term(Term::Source::row, row, state.row_states[row]);
  reader.read(own, term.gradient);
  term.start = value_of(own, start);
  if (own.is_soft()) return set_spring_target(term);
  const LinkScale& scale = scales_[own.link];
  term.tolerance = tolerance_of(own);
  term.strongest = unbounded;
  term.weight = joint_weight * scale.mass;
  term.target = 0;
  if (own.kind == RowKind::slide && own.range == locked) return;
  term.weight = limit_weight * (own.is_angular() ? scale.inertia : scale.mass);
  if (own.kind == RowKind::pin)
    term.strongest = strongest_contact * scale.length * scale.mass * seconds_;
  // A row just past its limit is held where it is. Putting it back would give it speed, and a body
  // that lies lightly on a limit would bounce for ever.
  const Range range = recovery_range(own, term.start);
  const double slack = term.state->activity == Activity::always ? 0 : term.tolerance;
  term.target = term.state->activity == Activity::at_high
                    ? std::clamp(term.start, range.high, range.high + slack)
                    : std::clamp(term.start, range.low - slack, range.low);
}

void Stepper::soften(Term& term, const State& state) const {
  set_softness(term, 1 / (soft_damping * scales_[term.gradient.link].mass * seconds_));
  if (term.source != Term::Source::contact) return;
  const double depth = state.contacts[term.index].least - term.start;
  if (depth > 0) term.target = std::min(term.target, term.start + depth * seconds_ / soft_time);
}

void Stepper::add_contact_term(State& state, size_t index, const ChainPose& start) {
  RodContact& contact = state.contacts[index];
  Term& term = add_term(Term::Source::contact, index, contact.state);
  const Rod& rod = couplings_.rods[couplings_.pairs[contact.pair].rod];
  const LinkScale& scale = scales_[rod.end.link];
  const double gap = contact.start.gap;
  const bool is_deep = gap < contact.least - soft_depth * scale.length;
  const Vec3 along = contact.start.point - start.bodies[rod.start.link].place_of(rod.start.arm);
  term.gradient = ContactReader(couplings_, start)
                      .gradient(contact, push_of(contact.start.normal, along, is_deep));
  term.start = gap;
  term.weight = contact_weight * scale.mass;
  term.tolerance = contact_tolerance * scale.length;
  term.strongest = strongest_contact * scale.length * scale.mass * seconds_;
  const double least = std::min(
      contact.least, gap + recovery_speed * seconds_ * std::min(contact.reach, scale.length));
  term.target = std::clamp(gap, least - term.tolerance, least);
  if (is_deep) soften(term, state);
}

/// Friction is a damper that would give Coulomb's force at the last step's load and speed.
void Stepper::add_friction_terms(State& state, size_t index, const ChainPose& start,
                                 const DriveView& to) {
  RodContact& contact = state.contacts[index];
  const Pair& pair = couplings_.pairs[contact.pair];
  const double load = links_[couplings_.rods[pair.rod].end.link].friction * contact.state.impulse;
  // Friction would keep a chain from buckling out of an overlap, and from settling.
  if (!(load * damping_ > 0) || contact.start.gap < contact.least - soft_depth * length_) return;
  const auto& [gap, share, point, normal] = contact.start;
  const Vec3 carried = pair.is_rod
                           ? Vec3(0)
                           : to.shapes[pair.other].frame(
                                 relative(start.drive.shapes[pair.other].frame, {point}).move) -
                                 point;
  Vec3 tangent = perpendicular(normal);
  double slip = 0;  // m/s
  for (RowState& friction : contact.friction) {
    Term& term = add_term(Term::Source::friction, index, friction = {Activity::always});
    term.gradient = ContactReader(couplings_, start).gradient(contact, tangent);
    term.target = carried.dot(tangent);
    slip = std::hypot(slip, term.gradient.rate(state.bodies) - term.target / seconds_);
    tangent = normal.cross(tangent);
  }
  for (Term& term : std::span(terms_.data(), term_count_).last(2))
    set_softness(term, std::max(slip, slipping_speed * length_) / load);
}

/// The last step's impulses are the first guess at this one's.
void Stepper::add_terms(State& state, const ChainPose& start, const DriveView& to) {
  const double scale = last_seconds_ > 0 ? seconds_ / last_seconds_ : 0;
  term_count_ = 0;
  released_.clear();
  for (size_t row = 0; row < rows_.size();) {
    const size_t link = rows_[row].link;
    const GradientReader reader(start, link);
    for (; row < rows_.size() && rows_[row].link == link; ++row) {
      if (state.row_states[row].activity == Activity::inactive) continue;
      state.row_states[row].impulse *= scale;
      add_row_term(state, row, start, reader);
    }
  }
  for (size_t i = 0; i < state.contacts.size(); ++i) {
    if (state.contacts[i].state.activity == Activity::inactive) continue;
    state.contacts[i].state.impulse *= scale;
    add_contact_term(state, i, start);
    add_friction_terms(state, i, start, to);
  }
}

}  // namespace vatbake::sim
