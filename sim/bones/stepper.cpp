// A leapfrog step whose constraints hold at its end (SHAKE: Ryckaert, Ciccotti and Berendsen,
// 1977). q is the bodies' positions and turns, v their velocities and spins, M their masses and
// inertias, and a their accelerations from gravity and wind. Each active row has a value C(q), a
// gradient J at the start of the step (reading.cpp), a target t, a softness s and an impulse λ. In
// a step of h after one of h₀, with k = (h₀ + h) / 2:
//
//   v ← (v + k a) · exp(−drag k) + M⁻¹ Jᵀ λ      spins also precess, by Euler's equations
//   q′ = q + h v
//   r = t − C(q′) − h s λ                        each row's residual, which must become 0
//   (J M⁻¹ Jᵀ + diag s) Δλ = r / h               solved directly (system.cpp)
//
// λ starts from the last step's. Δλ is added until every r is within its tolerance.
//
// A joint, limit, contact or pin has s = 0, and t is the end of its range that it has reached. A
// limit becomes active when q′ passes it, and inactive when its λ would pull.
//
// A spring has a stiffness K and a damping D. With its value c and its rate ċ in the last step, and
// Newmark's weights β for stiffness and γ for damping:
//
//   s = 1 / (β K h² + γ D k)
//   t = c + h (ċ − s (k (K c + D ċ) + β K (h² − h₀²) ċ))
//
// For friction, C is how far the contact point moves along a tangent in the step, and t is how far
// the collider does. s = u / (μ λn), for the slip speed u, the coefficient μ and the contact's
// impulse λn in the last step.
#include "sim/bones/stepper.h"

#include <utility>

#include "sim/core/assert.h"

namespace vatbake::sim {
namespace {

using Activity = Stepper::Activity;

constexpr double length_tolerance = 2e-6;  // of the chain's length
constexpr double angle_tolerance = 1e-4;   // rad
constexpr double recovery_speed = 3;       // chain lengths or radians a second, out of a bad start
constexpr double slipping_speed = 1e-3;    // chain lengths a second; below it, friction fades

// In chain lengths a second squared, for the chain's whole mass. Where a collider and a limit
// cannot both be met, the collider gives way at this.
constexpr double strongest_contact = 2e4;

// Newmark's weights. A quarter is the midpoint rule: stable at any stiffness, and with no damping.
// A damping weight of a half is exact, and a little more calms the fastest vibration.
constexpr double stiffness_weight = 0.25;
constexpr double damping_weight = 0.55;

/// Euler's equations by the midpoint rule, which keeps the energy exactly. In the body's axes.
Vec3 precessed(const Vec3& spin, const Mat3& inertia, double seconds) {
  const Vec3 momentum = spin * inertia;
  const Vec3 half = momentum * (seconds / 2);
  const Mat3 m = inertia - cross_matrix(half);
  const Vec3 x = row_of(m, 0);
  const Vec3 y = row_of(m, 1);
  const Vec3 z = row_of(m, 2);
  const Vec3 goal = momentum + half.cross(spin);
  return Vec3(goal.dot(y.cross(z)), goal.dot(z.cross(x)), goal.dot(x.cross(y))) / x.dot(y.cross(z));
}

bool is_active(Activity activity) {
  return activity != Activity::inactive && activity != Activity::saturated;
}

Activity initial_activity(const Row& row) {
  return row.is_soft() || row.is_locked() ? Activity::always : Activity::inactive;
}

void add_impulse(Stepper::State& state, const Term& term, double impulse) {
  state.row_states[term.row].impulse += impulse;
  push(state.bodies, term, impulse);
}

}  // namespace

Stepper::Stepper(std::vector<Link> links, bool is_pinned, Iterations iterations)
    : links_(std::move(links)),
      rows_(rows_of(links_, is_pinned)),
      iterations_(iterations),
      system_(links_, rows_.size()),
      frictions_(rows_.size()),
      changes_(rows_.size()),
      trial_(links_.size()),
      trial_values_(rows_.size()) {
  VATBAKE_ASSERT(iterations.pre > 0 && iterations.post > 0);
  for (const Link& link : links_) {
    length_ += link.tip.length();
    mass_ += link.mass;
  }
  for (size_t row = 0; row < rows_.size(); ++row) {
    const Row& own = rows_[row];
    const double tolerance = own.is_angular() ? angle_tolerance : length_tolerance * length_;
    tolerances_.push_back(own.is_soft() ? std::numeric_limits<double>::infinity() : tolerance);
    every_row_.push_back(row);
    if (!own.is_soft() && !(is_joint(own.kind) && own.is_locked())) limits_.push_back(row);
  }
}

void Stepper::read(State& state, const Drive& drive) const {
  for (size_t row = state.row_states.size(); row < rows_.size(); ++row)
    state.row_states.push_back({initial_activity(rows_[row])});
  state.values.resize(rows_.size());
  read_values({links_, state.bodies, drive}, rows_, every_row_, state.values);
}

/// The last step's impulses are the first guess at this one's.
void Stepper::warm_start(State& state, const Drive& from, const Drive& to) {
  const double scale = state.last_step > 0 ? seconds_ / state.last_step : 0;
  for (RowState& row_state : state.row_states) row_state.impulse *= scale;
  deactivated_.clear();
  for (const size_t row : limits_) {
    const Row& own = rows_[row];
    if (state.row_states[row].activity == Activity::saturated)
      state.row_states[row] = {initial_activity(own)};
    if (own.kind == RowKind::contact && links_[own.link].friction > 0)
      set_friction_targets(state, row, from, to);
  }
}

/// Friction is a damper that would give Coulomb's force at the last step's load and speed.
void Stepper::set_friction_targets(State& state, size_t contact, const Drive& from,
                                   const Drive& to) {
  const Link& link = links_[rows_[contact].link];
  const double load = link.friction * state.row_states[contact].impulse;
  for (const size_t row : {contact + 1, contact + 2})
    state.row_states[row] = {load > 0 ? Activity::always : Activity::inactive};
  if (!(load > 0)) return;
  const BodyState& body = state.bodies[rows_[contact].link];
  const Probe& probe = link.probes[static_cast<size_t>(rows_[contact].index)];
  const Vec3 arm = rotate(body.turn, probe.point - link.center);
  const Vec3 point = body.center + arm;
  const Vec3 normal = clearance(from.shapes[probe.shape], point).normal;
  const Vec3 carried =
      to.shapes[probe.shape].frame(relative(from.shapes[probe.shape].frame, {point}).move) - point;
  const double slip =
      normal.cross(body.velocity + body.spin.cross(arm) - carried / seconds_).length();
  Vec3 tangent = perpendicular(normal);
  for (const size_t row : {contact + 1, contact + 2}) {
    frictions_[row] = {.gradient = {{tangent, arm.cross(tangent)}},
                       .target = carried.dot(tangent),
                       .softness = std::max(slip, slipping_speed * length_) / load,
                       .row = row,
                       .link = rows_[row].link,
                       .kind = RowKind::friction};
    tangent = normal.cross(tangent);
  }
}

inline void Stepper::set_spring_target(const State& state, Term& term) const {
  const auto [stiffness, damping] = rows_[term.row].spring;
  const double value = state.values[term.row];
  const double rate = state.row_states[term.row].rate;
  // The force is averaged over each of the two steps, so a change of step puts no energy in.
  const double now = stiffness * stiffness_weight * seconds_ * seconds_;
  const double before = stiffness * stiffness_weight * state.last_step * state.last_step;
  const double impulse =
      velocity_seconds_ * (stiffness * value + damping * rate) + (now - before) * rate;
  term.softness = 1 / (now + velocity_seconds_ * damping * damping_weight);
  term.target = value + seconds_ * (rate - impulse * term.softness);
}

inline void Stepper::set_limit_target(const State& state, Term& term, const Drive& to) const {
  term.softness = term.target = 0;
  if (term.kind == RowKind::slide && rows_[term.row].range == locked) return;
  const Range range = recovery_range(state, term.row, to);
  // A row just past its limit is held where it is. Putting it back would give it speed, and a body
  // that lies lightly on a limit would bounce for ever.
  const Activity activity = state.row_states[term.row].activity;
  const double slack = activity == Activity::always ? 0 : tolerances_[term.row];
  const double value = state.values[term.row];
  term.target = activity == Activity::at_high ? std::clamp(value, range.high, range.high + slack)
                                              : std::clamp(value, range.low - slack, range.low);
}

/// The row's range, widened if the row starts far outside it, so that it returns at a gentle speed.
Range Stepper::recovery_range(const State& state, size_t row, const Drive& to) const {
  const Row& own = rows_[row];
  const double value = state.values[row];
  const double way = recovery_speed * seconds_ * (own.is_angular() ? 1 : length_);
  if (own.is_locked()) {
    const double nearest = std::clamp(own.range.low, value - way, value + way);
    return {nearest, nearest};
  }
  Range range{std::min(own.range.low, value + way), std::max(own.range.high, value - way)};
  if (own.kind != RowKind::contact || value > 0.5 * length_) return range;
  // If the chain's root is deep in a collider, the probes near it cannot reach the surface.
  const Link& link = links_[own.link];
  const Probe& probe = link.probes[static_cast<size_t>(own.index)];
  const double best = clearance(to.shapes[probe.shape], to.joints[0].move).distance +
                      0.9 * probe.reach - link.radius;
  range.low = std::min(range.low, best);
  return range;
}

void Stepper::integrate_velocities(State& state, const Drive& drive) {
  for (size_t i = 0; i < links_.size(); ++i) {
    BodyState& body = state.bodies[i];
    const Mat3 to_world = body.turn.toMatrix33();
    const Mat3 to_local = to_world.transposed();
    const double lost = links_[i].drag * velocity_seconds_;
    const double kept = 1 / (1 + lost * (1 + lost / 2));
    system_.turn_inertia(i, to_world);
    body.velocity = (body.velocity + drive.accelerations[i] * velocity_seconds_) * kept;
    body.spin =
        precessed(body.spin * to_local, links_[i].inertia, velocity_seconds_) * to_world * kept;
  }
}

void Stepper::build_system(const State& state, const Drive& from, const Drive& to) {
  active_.clear();
  system_.clear();
  for (size_t row = 0; row < rows_.size();) {
    const size_t link = rows_[row].link;
    const GradientReader reader({links_, state.bodies, from}, link);
    for (; row < rows_.size() && rows_[row].link == link; ++row) {
      if (!is_active(state.row_states[row].activity)) continue;
      const Row& own = rows_[row];
      active_.push_back(row);
      Term& term = system_.add(row, own);
      if (own.kind == RowKind::friction) {
        term = frictions_[row];
        continue;
      }
      term.gradient = reader.read(own);
      own.is_soft() ? set_spring_target(state, term) : set_limit_target(state, term, to);
    }
  }
  system_.factor();
}

void Stepper::try_step(const State& state, const Drive& to, std::span<const size_t> rows) {
  for (size_t i = 0; i < links_.size(); ++i) {
    const BodyState& body = state.bodies[i];
    const Quat turn = from_turn_vector(body.spin * seconds_) * body.turn;
    trial_[i] = {body.center + body.velocity * seconds_, renormalized(turn), body.velocity,
                 body.spin};
  }
  read_values({links_, trial_, to}, rows_, rows, trial_values_);
}

/// The change of value that the term still needs: r in the equations.
inline double Stepper::residual(const State& state, const Term& term) const {
  double value = trial_values_[term.row];
  if (term.kind == RowKind::friction) {
    const BodyState& body = state.bodies[term.link];
    value = term.gradient.body.dot({body.velocity, body.spin}) * seconds_;
  }
  if (term.kind == RowKind::angle_spring && std::abs(value - state.values[term.row]) > 1)
    return 0;  // it wrapped at half a turn
  return term.target - value - term.softness * state.row_states[term.row].impulse * seconds_;
}

/// Writes each r / h to `changes_`. Returns whether every term is met already.
bool Stepper::find_residuals(const State& state) {
  const double per_second = 1 / seconds_;
  bool is_met = true;
  for (size_t i = 0; const Term& term : system_.terms()) {
    const double wanted = residual(state, term);
    changes_[i++] = wanted * per_second;
    is_met = is_met && std::abs(wanted) <= tolerances_[term.row];
  }
  return is_met;
}

/// Activates an inactive row if the trial step takes it out of its range.
inline bool Stepper::activate(State& state, size_t row, const Drive& to) const {
  const double value = trial_values_[row];
  if (rows_[row].range.contains(value)) return false;
  const Range range = recovery_range(state, row, to);
  if (range.excess(value) <= tolerances_[row]) return false;
  state.row_states[row].activity = value < range.low ? Activity::at_low : Activity::at_high;
  return true;
}

/// Deactivates a limit that pulls instead of pushing, and a contact or a pin that saturates. A
/// limit is deactivated at most once in a step, so the set of active rows cannot cycle.
inline bool Stepper::deactivate(State& state, const Term& term) {
  RowState& row_state = state.row_states[term.row];
  const bool pulls = (row_state.activity == Activity::at_low && row_state.impulse < 0) ||
                     (row_state.activity == Activity::at_high && row_state.impulse > 0);
  if (pulls && std::ranges::find(deactivated_, term.row) == deactivated_.end()) {
    add_impulse(state, term, -row_state.impulse);
    row_state = {};
    deactivated_.push_back(term.row);
    return true;
  }
  if (is_joint(term.kind) || term.kind == RowKind::friction) return false;
  const double most = strongest_contact * length_ * mass_ * seconds_;
  if (std::abs(row_state.impulse) <= most) return false;
  add_impulse(state, term, std::copysign(most, row_state.impulse) - row_state.impulse);
  row_state.activity = Activity::saturated;
  return true;
}

bool Stepper::update_active_rows(State& state, const Drive& to) {
  bool is_revised = false;
  for (const size_t row : limits_) {
    if (state.row_states[row].activity == Activity::inactive && activate(state, row, to))
      is_revised = true;
  }
  for (const Term& term : system_.terms()) {
    if (deactivate(state, term)) is_revised = true;
  }
  return is_revised;
}

bool Stepper::step(State& state, const Drive& from, const Drive& to, double seconds) {
  seconds_ = seconds;
  velocity_seconds_ = (state.last_step + seconds) / 2;
  warm_start(state, from, to);
  integrate_velocities(state, from);
  build_system(state, from, to);
  for (const Term& term : system_.terms())
    push(state.bodies, term, state.row_states[term.row].impulse);
  try_step(state, to, active_);
  find_residuals(state);

  bool is_done = false;
  for (Iterations left = iterations_; !is_done && left.post-- > 0;) {
    system_.solve(changes_);
    for (size_t i = 0; const Term& term : system_.terms()) add_impulse(state, term, changes_[i++]);
    try_step(state, to, every_row_);
    const bool is_revised = left.pre > 0 && update_active_rows(state, to);
    if (is_revised) {
      left = {left.pre - 1, iterations_.post};
      build_system(state, from, to);
      try_step(state, to, active_);
    }
    is_done = find_residuals(state) && !is_revised && left.pre > 0;
  }

  for (const size_t row : active_) {
    const double change = trial_values_[row] - state.values[row];
    state.row_states[row].rate =
        rows_[row].is_angular() && std::abs(change) > 1 ? 0 : change / seconds;
  }
  state.bodies.swap(trial_);
  state.values.swap(trial_values_);
  state.last_step = seconds;
  return is_done;
}

}  // namespace vatbake::sim
