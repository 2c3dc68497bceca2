#include "sim/bones/stepper.h"

#include <numeric>
#include <utility>

namespace vatbake::sim {
namespace {

using Hold = Stepper::Hold;

constexpr double length_tolerance = 2e-6;  // of the chain's length
constexpr double angle_tolerance = 1e-4;   // rad
constexpr double recovery_speed = 3;       // chain lengths or radians a second, out of a bad start
constexpr double slipping_speed = 1e-3;    // chain lengths a second; below it, friction fades

// In chain lengths a second squared, for the chain's whole mass. Where a collider and a limit
// cannot both be met, the collider gives way at this.
constexpr double strongest_contact = 2e4;

// Newmark's weights. A quarter is stable at any stiffness, and adds no damping. Damping is exact at
// a half, and a little more stills the fastest ringing.
constexpr double stiffness_weight = 0.25;
constexpr double damping_weight = 0.55;

/// Euler's equations by the midpoint rule, which keeps the energy exactly. In the body's axes.
Vec3 precessed(const Vec3& spin, const Mat3& inertia, double seconds) {
  const Vec3 momentum = spin * inertia;
  const Vec3 half = momentum * (seconds / 2);
  const Mat3 crossing(0, half.z, -half.y, -half.z, 0, half.x, half.y, -half.x, 0);
  const Mat3 m = inertia - crossing;
  const Vec3 x(m[0][0], m[0][1], m[0][2]);
  const Vec3 y(m[1][0], m[1][1], m[1][2]);
  const Vec3 z(m[2][0], m[2][1], m[2][2]);
  const Vec3 goal = momentum + half.cross(spin);
  return Vec3(goal.dot(y.cross(z)), goal.dot(z.cross(x)), goal.dot(x.cross(y))) / x.dot(y.cross(z));
}

bool acts(Hold hold) {
  return hold != Hold::free && hold != Hold::overpowered;
}

}  // namespace

Stepper::Stepper(std::vector<Link> links, bool is_pinned, Iterations iterations)
    : links_(std::move(links)),
      rows_(rows_of(links_, is_pinned)),
      every_row_(rows_.size()),
      iterations_(iterations),
      inverse_inertias_(links_.size()),
      goals_(rows_.size()),
      trial_(links_.size()),
      trial_readings_(rows_.size()) {
  std::iota(every_row_.begin(), every_row_.end(), 0);
  for (const Link& link : links_) {
    length_ += link.tip.length();
    mass_ += link.mass;
    inverse_masses_.push_back(1 / link.mass);
    local_inverses_.push_back(link.inertia.gjInverse());
  }
}

void Stepper::read(State& state, const Drive& drive) const {
  state.efforts.resize(rows_.size());
  state.readings.resize(rows_.size());
  read_rows(links_, rows_, every_row_, state.bodies, drive, state.readings);
}

void Stepper::kick(State& state, const Drive& drive, double seconds) {
  for (size_t i = 0; i < links_.size(); ++i) {
    BodyState& body = state.bodies[i];
    const Mat3 to_world = body.turn.toMatrix33();
    const Mat3 to_local = to_world.transposed();
    const double lost = links_[i].drag * seconds;
    const double kept = 1 / (1 + lost * (1 + lost / 2));
    inverse_inertias_[i] = to_local * local_inverses_[i] * to_world;
    body.velocity = (body.velocity + drive.accelerations[i] * seconds) * kept;
    body.spin = precessed(body.spin * to_local, links_[i].inertia, seconds) * to_world * kept;
  }
}

void Stepper::aim_spring(const State& state, size_t row, double kick_seconds) {
  const auto [stiffness, damping] = rows_[row].spring;
  const double rate = state.efforts[row].rate;
  Goal& goal = goals_[row];
  goal.softness =
      1 / (kick_seconds * (stiffness * stiffness_weight * seconds_ + damping * damping_weight));
  goal.rate = rate - kick_seconds * (stiffness * state.readings[row].value + damping * rate) *
                         goal.softness;
}

/// As a damper that would give Coulomb's force at the last step's load and speed.
void Stepper::aim_friction(State& state, size_t contact, const Drive& from, const Drive& to) {
  const Link& link = links_[rows_[contact].link];
  const BodyState& body = state.bodies[rows_[contact].link];
  const Probe& probe = link.probes[static_cast<size_t>(rows_[contact].index)];
  const double load = link.friction * state.efforts[contact].impulse;
  for (const size_t row : {contact + 1, contact + 2})
    state.efforts[row] = {load > 0 ? Hold::always : Hold::free};
  if (!(load > 0)) return;
  const Vec3 arm = rotate(body.turn, probe.point - link.center);
  const Vec3 point = body.center + arm;
  const Vec3 normal = state.readings[contact].linear;
  const Vec3 surface =
      (to.shapes[probe.shape].frame(relative(from.shapes[probe.shape].frame, {point}).move) -
       point) /
      seconds_;
  const double slip = normal.cross(body.velocity + body.spin.cross(arm) - surface).length();
  Vec3 tangent = perpendicular(normal);
  for (const size_t row : {contact + 1, contact + 2}) {
    state.readings[row] = {0, tangent, arm.cross(tangent)};
    goals_[row] = {.rate = surface.dot(tangent),
                   .softness = std::max(slip, slipping_speed * length_) / load};
    tangent = normal.cross(tangent);
  }
}

void Stepper::aim_limit(const State& state, size_t row, const Drive& to) {
  const Row& own = rows_[row];
  Goal& goal = goals_[row];
  goal.range = own.range;
  goal.was_let_go = false;
  goal.most = own.is_joint() ? std::numeric_limits<double>::infinity()
                             : strongest_contact * length_ * mass_ * seconds_;
  if (own.kind == RowKind::slide && own.range == locked) return;
  const double value = state.readings[row].value;
  const double way = recovery_speed * seconds_ * (own.is_angular() ? 1 : length_);
  goal.range = {std::min(own.range.low, value + way), std::max(own.range.high, value - way)};
  if (own.range.low == own.range.high)
    goal.range.low = goal.range.high = std::clamp(own.range.low, value - way, value + way);
  if (own.kind != RowKind::contact || value > 0.5 * length_) return;
  // A root deep in a collider leaves the first probes no way out.
  const Link& link = links_[own.link];
  const Probe& probe = link.probes[static_cast<size_t>(own.index)];
  if (probe.reach < std::numeric_limits<double>::infinity()) {
    const double best = clearance(to.shapes[probe.shape], to.joints[0].move).distance +
                        0.9 * probe.reach - link.radius;
    goal.range.low = std::min(goal.range.low, best);
  }
}

void Stepper::push(State& state, size_t row, double impulse) {
  const size_t link = rows_[row].link;
  const Reading& reading = state.readings[row];
  state.efforts[row].impulse += impulse;
  state.bodies[link].velocity += reading.linear * (impulse * inverse_masses_[link]);
  state.bodies[link].spin += goals_[row].spin * impulse;
  if (link == 0 || !rows_[row].is_joint()) return;
  state.bodies[link - 1].velocity -= reading.linear * (impulse * inverse_masses_[link - 1]);
  state.bodies[link - 1].spin += goals_[row].parent_spin * impulse;
}

void Stepper::try_step(const State& state, const Drive& to, std::span<const size_t> rows) {
  for (size_t i = 0; i < links_.size(); ++i) {
    const BodyState& body = state.bodies[i];
    const Quat turn = from_turn_vector(body.spin * seconds_) * body.turn;
    trial_[i] = {body.center + body.velocity * seconds_, renormalized(turn), body.velocity,
                 body.spin};
  }
  read_rows(links_, rows_, rows, trial_, to, trial_readings_);
}

/// A row that has been let go once in a step and taken up again stays, so this cannot go round.
bool Stepper::revise_hold(State& state, size_t row) {
  Effort& effort = state.efforts[row];
  Goal& goal = goals_[row];
  const double value = trial_readings_[row].value;
  const double tolerance = rows_[row].is_angular() ? angle_tolerance : length_tolerance * length_;
  if (effort.hold == Hold::free) {
    if (goal.range.excess(value) <= tolerance) return false;
    effort.hold = value < goal.range.low ? Hold::low : Hold::high;
    return true;
  }
  if (effort.hold == Hold::overpowered) return false;
  const bool pulls = (effort.hold == Hold::low && effort.impulse < 0) ||
                     (effort.hold == Hold::high && effort.impulse > 0);
  if (pulls && !goal.was_let_go) {
    push(state, row, -effort.impulse);
    effort = {};
    return goal.was_let_go = true;
  }
  if (std::abs(effort.impulse) <= goal.most) return false;
  push(state, row, std::copysign(goal.most, effort.impulse) - effort.impulse);
  effort.hold = Hold::overpowered;
  return true;
}

/// How much an impulse along one row changes the rate of another, of its link or the one before.
inline double Stepper::coupling(const State& state, size_t row, size_t earlier) const {
  const Row& own = rows_[row];
  const Goal& goal = goals_[row];
  const Reading& other = state.readings[earlier];
  const double along = state.readings[row].linear.dot(other.linear);
  if (rows_[earlier].link != own.link)
    return goal.parent_spin.dot(other.angular) - along * inverse_masses_[own.link - 1];
  double sum = along * inverse_masses_[own.link] + goal.spin.dot(other.angular);
  if (own.link > 0 && own.is_joint() && rows_[earlier].is_joint())
    sum += along * inverse_masses_[own.link - 1] + goal.parent_spin.dot(other.parent_angular);
  // Limits and contacts can repeat each other, and a trace of softness lets them share the load.
  return earlier == row ? sum * (own.kind == RowKind::slide ? 1 : 1 + 1e-5) + goal.softness : sum;
}

void Stepper::factor(const State& state) {
  acting_.clear();
  system_.clear();
  std::array<size_t, 2> starts{0, 0};  // in `acting_`, of the link before and of this one
  for (size_t row = 0; row < rows_.size(); ++row) {
    const Row& own = rows_[row];
    if (row > 0 && own.link != rows_[row - 1].link)
      starts = {own.link == rows_[row - 1].link + 1 ? starts[1] : acting_.size(), acting_.size()};
    if (!acts(state.efforts[row].hold)) continue;
    const Reading& reading = state.readings[row];
    const bool has_parent = own.link > 0 && own.is_joint();
    Goal& goal = goals_[row];
    goal.spin = reading.angular * inverse_inertias_[own.link];
    if (has_parent) goal.parent_spin = reading.parent_angular * inverse_inertias_[own.link - 1];
    acting_.push_back(row);
    system_.add_row(starts[has_parent ? 0 : 1],
                    [&](size_t column) { return coupling(state, row, acting_[column]); });
  }
}

/// The change of rate that the row still wants.
double Stepper::shortfall(const State& state, size_t row) const {
  const Goal& goal = goals_[row];
  const Reading& before = state.readings[row];
  const double value = trial_readings_[row].value;
  if (!rows_[row].is_soft())
    return ((state.efforts[row].hold == Hold::high ? goal.range.high : goal.range.low) - value) /
           seconds_;
  const BodyState& body = state.bodies[rows_[row].link];
  double rate = (value - before.value) / seconds_;
  if (rows_[row].kind == RowKind::friction)
    rate = before.linear.dot(body.velocity) + before.angular.dot(body.spin);
  if (rows_[row].is_angular() && std::abs(value - before.value) > 1)
    return 0;  // it wrapped at half a turn
  return goal.rate - rate - goal.softness * state.efforts[row].impulse;
}

bool Stepper::is_met(const State& state) const {
  return std::ranges::all_of(acting_, [&](size_t row) {
    const double tolerance = rows_[row].is_angular() ? angle_tolerance : length_tolerance * length_;
    return rows_[row].is_soft() || std::abs(shortfall(state, row)) * seconds_ <= tolerance;
  });
}

void Stepper::aim_rows(State& state, const Drive& from, const Drive& to, double kick_seconds) {
  for (size_t row = 0; row < rows_.size(); ++row) {
    const Row& own = rows_[row];
    Effort& effort = state.efforts[row];
    if (own.kind == RowKind::friction) continue;
    effort.impulse *= state.last_step > 0 ? seconds_ / state.last_step : 0;
    if (effort.hold == Hold::overpowered) effort = {};
    if (own.is_soft() || own.range.low == own.range.high) effort.hold = Hold::always;
    own.is_soft() ? aim_spring(state, row, kick_seconds) : aim_limit(state, row, to);
    if (own.kind == RowKind::contact && links_[own.link].friction > 0)
      aim_friction(state, row, from, to);
  }
}

bool Stepper::step(State& state, const Drive& from, const Drive& to, double seconds) {
  seconds_ = seconds;
  const double kick_seconds = (state.last_step + seconds) / 2;  // velocities belong to mid-step
  aim_rows(state, from, to, kick_seconds);
  kick(state, from, kick_seconds);
  factor(state);
  for (const size_t row : acting_)
    push(state, row, std::exchange(state.efforts[row].impulse, 0));  // as in the last step
  try_step(state, to, acting_);

  bool is_done = false;
  for (Iterations left = iterations_; !is_done && left.post-- > 0;) {
    changes_.clear();
    for (const size_t row : acting_) changes_.push_back(shortfall(state, row));
    system_.solve(changes_);
    for (size_t i = 0; i < acting_.size(); ++i) push(state, acting_[i], changes_[i]);
    try_step(state, to, every_row_);
    bool is_revised = false;
    for (size_t row = 0; row < rows_.size() && left.pre > 0; ++row)
      is_revised = (!rows_[row].is_soft() && revise_hold(state, row)) || is_revised;
    is_done = !is_revised && left.pre > 0 && is_met(state);
    if (!is_revised) continue;
    left = {left.pre - 1, iterations_.post};
    factor(state);
    try_step(state, to, acting_);
  }

  for (const size_t row : acting_) {
    const double change = trial_readings_[row].value - state.readings[row].value;
    state.efforts[row].rate =
        rows_[row].is_angular() && std::abs(change) > 1 ? 0 : change / seconds;
  }
  state.bodies.swap(trial_);
  state.readings.swap(trial_readings_);
  state.last_step = seconds;
  return is_done;
}

}  // namespace vatbake::sim
