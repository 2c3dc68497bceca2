// A leapfrog step whose constraints hold at its end (SHAKE: Ryckaert, Ciccotti and Berendsen,
// 1977). q is the bodies' positions and turns, v their velocities and spins, M their masses and
// inertias, and a their accelerations from gravity and wind. Each active row or contact is a term,
// with a value C(q), a gradient J at the start of the step (reading.cpp, contacts.cpp), a target t,
// a softness s and an impulse λ (terms.cpp). In a step of h after one of h₀, with k = (h₀ + h) / 2:
//
//   v ← v exp(−drag k) + k a + M⁻¹ Jᵀ λ          spins also precess, by Euler's equations
//   q′ = q + h v
//   r = t − C(q′) − h s λ                        each term's residual, which must become 0
//   Δλ = w (r / h − J Δv)                        solved directly, with Δv (system.cpp)
//
// λ starts from the last step's. Δλ is added until every r is within its tolerance. A soft term has
// the weight w = 1 / s. A hard one has s = 0 and a weight far above its chain's mass, so that each
// round leaves a tiny share of its residual (the augmented Lagrangian method).
//
// A limit or a contact becomes active when q′ passes it, and inactive when its λ would pull.
#include "sim/bones/stepper.h"

#include <utility>

#include "sim/bones/tolerances.h"
#include "sim/core/assert.h"

namespace vatbake::sim {
namespace {

/// Euler's equations by the midpoint rule, which keeps the energy exactly.
Vec3 precessed(const Vec3& spin, const Mat3& inertia, double seconds) {
  const Vec3 momentum = spin * inertia;
  const Vec3 half = momentum * (seconds / 2);
  const Mat3 m = inertia - cross_matrix(half);
  const Vec3 x = row_of(m, 0);
  const Vec3 y = row_of(m, 1);
  const Vec3 z = row_of(m, 2);
  const Vec3 goal = momentum + half.cross(spin);
  return Vec3(goal.dot(y.cross(z)), goal.dot(z.cross(x)), goal.dot(x.cross(y))) *
         (1 / x.dot(y.cross(z)));
}

/// About an axis across the bone, if the body is thin.
double inertia_across(const Link& link) {
  return (link.inertia[0][0] + link.inertia[1][1] + link.inertia[2][2]) / 2;
}

double free_angle_of(const Link& link) {
  double least = std::min({link.cone.high, link.twist.high, -link.twist.low});
  // Swing and twist together can be a little more than the whole turn's angle.
  for (const Range& range : link.angles) {
    if (range != locked) least = std::min(least, std::min(range.high, -range.low) / 1.5);
  }
  return std::max(least, 0.0);
}

/// The most that any point of a shape or any root moves, in metres.
double farthest_drive(const DriveView& from, const DriveView& to, std::span<const Link> links) {
  double most = 0;
  for (size_t i = 0; i < links.size(); ++i) {
    if (links[i].root == i)
      most = std::max(most, (to.joints[i].move - from.joints[i].move).length2());
  }
  for (size_t i = 0; i < from.shapes.size(); ++i) {
    const Shape& shape = from.shapes[i];
    const Vec3 move = to.shapes[i].frame.move - shape.frame.move;
    Vec3 swing = to.shapes[i].along - shape.along;
    if (shape.kind == ShapeKind::plane && swing != Vec3(0))
      swing *= (from.joints[0].move - shape.frame.move).length() + 1;
    most = std::max(most, std::max(move.length2(), (move + swing).length2()));
  }
  return std::sqrt(most);
}

}  // namespace

Stepper::Stepper(std::vector<Link> links, bool is_pinned, Iterations iterations,
                 Couplings couplings)
    : links_(std::move(links)),
      scales_(links_.size()),
      couplings_(std::move(couplings)),
      rows_(rows_of(links_, is_pinned, couplings_.ties)),
      iterations_(iterations),
      system_(links_),
      trial_(links_.size()),
      trial_deviations_(links_.size()) {
  VATBAKE_ASSERT(iterations.pre > 0 && iterations.post > 0);
  measure_links();
  for (size_t row = 0; row < rows_.size(); ++row) {
    if (!rows_[row].is_soft() && !rows_[row].is_locked()) limits_.push_back(row);
  }
}

void Stepper::measure_links() {
  std::vector<LinkScale> chains(links_.size());  // by root
  for (const Link& link : links_) {
    chains[link.root].mass += link.mass;
    chains[link.root].length += link.tip.length();
    chains[link.root].inertia += inertia_across(link);
  }
  for (size_t i = 0; i < links_.size(); ++i) {
    const Link& link = links_[i];
    LinkScale& scale = scales_[i] = chains[link.root];
    scale.inertia += scale.mass * scale.length * scale.length;
    scale.free_angle = free_angle_of(link);
    scale.vibration = link.tip.length() / inertia_across(link);
    length_ = std::max(length_, scale.length);
  }
  for (const Rod& rod : couplings_.rods) {
    for (const Anchor& end : {rod.start, rod.end})
      scales_[end.link].extent = std::max(scales_[end.link].extent, end.arm.length());
  }
}

void Stepper::read(State& state, const DriveView& drive) {
  for (size_t row = state.row_states.size(); row < rows_.size(); ++row) {
    const bool is_always = rows_[row].is_soft() || rows_[row].is_locked();
    state.row_states.push_back({is_always ? Activity::always : Activity::inactive});
  }
  state.deviations.resize(links_.size());
  find_deviations(links_, state.bodies, drive, state.deviations);
  const ChainPose now{links_, state.bodies, state.deviations, drive};
  state.clear_until.assign(couplings_.pairs.size(), state.travelled);
  find_contacts(state, now, search_margin * length_);
  state.limit_error = state.gaps = 0;
  for (const Row& row : rows_) {
    const double excess = row.range.excess(value_of(row, now));
    if (row.is_angular()) state.limit_error = std::max(state.limit_error, excess);
    if (!row.is_angular()) state.gaps += excess;
  }
}

/// The most that any point of a rod moves in this step, in metres.
double Stepper::farthest_move(std::span<const BodyState> bodies) const {
  double most = 0;
  for (size_t i = 0; i < bodies.size(); ++i) {
    most = std::max(most, std::sqrt(bodies[i].velocity.length2()) +
                              std::sqrt(bodies[i].spin.length2()) * scales_[i].extent);
  }
  return most * seconds_;
}

void Stepper::integrate_velocities(State& state, const DriveView& drive) const {
  for (size_t i = 0; i < links_.size(); ++i) {
    BodyState& body = state.bodies[i];
    const double lost = damping_ * links_[i].drag * velocity_seconds_;
    const double kept = 1 / (1 + lost * (1 + lost / 2));
    body.velocity = body.velocity * kept + drive.accelerations[i] * velocity_seconds_;
    body.spin = precessed(body.spin, links_[i].inertia, velocity_seconds_) * kept;
  }
}

/// A contact that the last step had keeps its impulse.
void Stepper::find_contacts(State& state, const ChainPose& start, double margin) {
  last_contacts_.swap(state.contacts);
  state.contacts.clear();
  const ContactReader reader(couplings_, start);
  for (size_t pair = 0; pair < couplings_.pairs.size(); ++pair) {
    if (state.travelled + margin >= state.clear_until[pair])
      state.clear_until[pair] = state.travelled + reader.find(pair, margin, state.contacts);
  }
  const auto key = [](const RodContact& contact) { return std::pair(contact.pair, contact.spot); };
  auto last = last_contacts_.begin();
  for (RodContact& contact : state.contacts) {
    while (last != last_contacts_.end() && key(*last) < key(contact)) ++last;
    if (last != last_contacts_.end() && key(*last) == key(contact)) contact.state = last->state;
  }
}

void Stepper::try_step(const State& state, const DriveView& to) {
  for (size_t i = 0; i < links_.size(); ++i) {
    const BodyState& body = state.bodies[i];
    trial_[i] = {body.center + body.velocity * seconds_,
                 renormalized(body.turn * from_turn_vector(body.spin * seconds_)), body.velocity,
                 body.spin};
  }
  find_deviations(links_, trial_, to, trial_deviations_);
}

/// Sets the term's push from its residual.
inline void Stepper::set_push(Term& term) const {
  term.push = term.weight *
              ((term.target - term.value) * per_second_ - term.softness * term.state->impulse);
}

/// Returns whether every term is met already.
bool Stepper::find_residuals(State& state, const ChainPose& end) {
  bool is_met = true;
  for (Term& term : std::span(terms_.data(), term_count_)) {
    if (term.source == Term::Source::row) {
      term.value = value_of(rows_[term.index], end);
    } else if (term.source == Term::Source::contact) {
      RodContact& contact = state.contacts[term.index];
      contact.end = ContactReader(couplings_, end).touch(contact);
      term.value = contact.end.gap;
    } else {
      term.value = term.gradient.rate(state.bodies) * seconds_;
    }
    set_push(term);
    // A spring's angles wrap at half a turn.
    if (term.gradient.is_angular && term.softness > 0 && std::abs(term.value - term.start) > 1)
      term.push = 0;
    is_met = is_met && std::abs(term.target - term.value) <= term.tolerance;
  }
  return is_met;
}

/// Releases each limit or contact that would pull, and softens a contact or a pin that would push
/// too hard. Nothing is released more than twice in a step, so the active terms cannot cycle.
bool Stepper::release_terms(const State& state) {
  bool is_revised = false;
  for (Term& term : std::span(terms_.data(), term_count_)) {
    RowState& own = *term.state;
    const double impulse = own.impulse + term.change;
    const bool pulls = (own.activity == Activity::at_low && impulse < 0) ||
                       (own.activity == Activity::at_high && impulse > 0);
    if (pulls && std::ranges::count(released_, &own) < 2) {
      released_.push_back(&own);
      own.activity = Activity::inactive;
      term.weight = 0;
      term.push = -own.impulse;
      is_revised = true;
    } else if (std::abs(impulse) > term.strongest && term.weight > 0) {
      soften(term, state);
      set_push(term);
      is_revised = true;
    }
  }
  return is_revised;
}

/// One round: the bodies move only once the set of active terms agrees with their impulses.
void Stepper::solve(State& state) {
  const std::span<Term> terms(terms_.data(), term_count_);
  const size_t released = released_.size();
  for (system_.solve(terms); release_terms(state); system_.solve(terms)) system_.factor(terms);
  system_.apply_solution(state.bodies);
  for (const Term& term : terms) term.state->impulse += term.change;
  if (released_.size() == released) return;
  const auto is_released = [](const Term& term) { return term.weight == 0; };
  term_count_ =
      static_cast<size_t>(std::remove_if(terms.begin(), terms.end(), is_released) - terms.begin());
}

bool Stepper::activate_rows(State& state, const ChainPose& start, const ChainPose& end) {
  const size_t before = term_count_;
  inactive_error_ = inactive_gaps_ = 0;
  for (const size_t index : limits_) {
    const Row& row = rows_[index];
    if (state.row_states[index].activity != Activity::inactive) continue;
    const double free_angle = scales_[row.link].free_angle;
    if (row.is_angular() && end.deviations[row.link].angles.length2() < free_angle * free_angle)
      continue;
    const double value = value_of(row, end);
    if (row.range.contains(value)) continue;
    const Range range = recovery_range(row, value_of(row, start));
    if (range.excess(value) > tolerance_of(row)) {
      state.row_states[index] = {value < range.low ? Activity::at_low : Activity::at_high};
      add_row_term(state, index, start, GradientReader(start, row.link));
    } else if (row.is_angular()) {
      inactive_error_ = std::max(inactive_error_, row.range.excess(value));
    } else {
      inactive_gaps_ += row.range.excess(value);
    }
  }
  return term_count_ > before;
}

bool Stepper::activate_contacts(State& state, const ChainPose& start, const ChainPose& end) {
  const size_t before = term_count_;
  for (size_t i = 0; i < state.contacts.size(); ++i) {
    RodContact& contact = state.contacts[i];
    if (contact.state.activity != Activity::inactive) continue;
    contact.end = ContactReader(couplings_, end).touch(contact);
    if (contact.end.gap >= contact.least) continue;
    contact.state = {Activity::at_low};
    add_contact_term(state, i, start);
    if (contact.end.gap >= terms_[term_count_ - 1].target - contact_tolerance * length_) {
      contact.state = {};
      --term_count_;
    }
  }
  return term_count_ > before;
}

void Stepper::finish(State& state) {
  state.limit_error = inactive_error_;
  state.gaps = inactive_gaps_;
  double vibration = 0;
  for (const Term& term : std::span(terms_.data(), term_count_)) {
    if (term.source != Term::Source::row) continue;
    const Row& row = rows_[term.index];
    const double change = term.value - term.start;
    if (row.is_soft()) {
      term.state->rate = row.is_angular() && std::abs(change) > 1 ? 0 : change * per_second_;
    } else if (row.is_angular()) {
      state.limit_error = std::max(state.limit_error, row.range.excess(term.value));
    } else {
      state.gaps += row.range.excess(term.value);
    }
    if (row.kind == RowKind::slide)
      vibration = std::max(vibration, std::abs(term.state->impulse) * scales_[row.link].vibration);
  }
  state.squared_vibration = vibration * per_second_;
  state.bodies.swap(trial_);
  state.deviations.swap(trial_deviations_);
  state.last_step = seconds_;
}

// Most of a step is small vector maths, which the compiler would otherwise leave as calls.
[[gnu::flatten]] bool Stepper::step(State& state, const DriveView& from, const DriveView& to,
                                    double seconds) {
  seconds_ = seconds;
  per_second_ = 1 / seconds;
  last_seconds_ = state.last_step;
  velocity_seconds_ = (state.last_step + seconds) / 2;
  const ChainPose start{links_, state.bodies, state.deviations, from};
  const ChainPose end{links_, trial_, trial_deviations_, to};
  const bool collides = !couplings_.pairs.empty();
  const double driven = collides ? farthest_drive(from, to, links_) : 0;
  const double margin =
      collides ? 2 * (driven + farthest_move(state.bodies)) + search_margin * length_ : 0;
  if (collides) find_contacts(state, start, margin);
  add_terms(state, start, to);
  integrate_velocities(state, from);
  system_.apply_impulses({terms_.data(), term_count_}, state.bodies);
  try_step(state, to);
  find_residuals(state, end);

  bool is_done = false;
  bool is_revised = true;
  for (Iterations left = iterations_; !is_done && left.post-- > 0;) {
    if (is_revised) system_.factor({terms_.data(), term_count_});
    solve(state);
    try_step(state, to);
    is_revised = activate_rows(state, start, end);
    is_revised = activate_contacts(state, start, end) || is_revised;
    if (is_revised) left = {left.pre - 1, left.pre > 0 ? iterations_.post : 0};
    is_done = find_residuals(state, end) && !is_revised;
  }
  finish(state);
  if (!collides) return is_done;

  // Contacts that say nearly the same thing converge slowly, and a shorter step does not help them.
  is_done =
      is_done ||
      (!is_revised && std::all_of(terms_.data(), terms_.data() + term_count_, [](const Term& term) {
        const double slack = term.source == Term::Source::contact ? stalled_contact : 1;
        return std::abs(term.target - term.value) <= slack * term.tolerance;
      }));

  // A step must be short enough to have found every contact, and to pass through nothing.
  const double moved = farthest_move(state.bodies);
  const double closed = moved + std::max(driven, couplings_.pairs.back().is_rod ? moved : 0);
  state.travelled += closed;
  return is_done && closed <= margin &&
         std::ranges::none_of(state.contacts, [](const RodContact& contact) {
           return contact.start.gap > 0 && contact.start.normal.dot(contact.end.normal) < 0;
         });
}

}  // namespace vatbake::sim
