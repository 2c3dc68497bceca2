#include "sim/bones/player.h"

#include <utility>

#include "sim/core/assert.h"
#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

constexpr double most_turn = 0.1;     // rad a substep, of a body or of its root
constexpr double most_vibration = 1;  // rad a substep, of a taut link's vibration; 2 is unstable
constexpr double overrun = 1.7;       // times either of those, past which a step is taken again
constexpr double teleport_spin = 80;  // rad/s; a root that turns faster has teleported
constexpr double converges_within = 0.002 * degree;  // fine enough to need no fade
constexpr size_t checkpoint_ticks = 24;
constexpr double lead_in = 0.15;      // s over which the pre-roll takes up a clip's first turning
constexpr double settling_drag = 10;  // 1/s

// A chain has settled once it moves less than this in a window. A pendulum's period grows with the
// root of its length, and so does the window.
constexpr double settled_within = 2e-4;  // rad
constexpr double settling_window = 0.1;  // s, for a chain of 1 m or less
constexpr double past_peak = 0.9;        // of the energy
constexpr size_t longest_fall = 8;       // ticks in one step
constexpr double most_windows = 150;     // for each second of pre-roll

// When a loop's creep is skipped.
constexpr double steady_creep = 0.99;  // the cosine between the changes of two cycles
constexpr double slow_creep = 0.3;     // the share of a change that is left a cycle later
constexpr double longest_skip = 0.5;   // rad

void mix_into(Drive& drive, const DriveView& a, const DriveView& b, double share) {
  for (size_t i = 0; i < a.joints.size(); ++i) {
    drive.joints[i] = mix(a.joints[i], b.joints[i], share);
    drive.accelerations[i] =
        vatbake::mix(a.accelerations[i], b.accelerations[i], std::max(share, 0.0));
  }
  for (size_t i = 0; i < a.shapes.size(); ++i) {
    drive.shapes[i].frame = mix(a.shapes[i].frame, b.shapes[i].frame, share);
    drive.shapes[i].along = vatbake::mix(a.shapes[i].along, b.shapes[i].along, share);
    if (a.shapes[i].kind == ShapeKind::plane) drive.shapes[i].along.normalize();
  }
  for (size_t i = 0; i < a.pins.size(); ++i)
    drive.pins[i] = vatbake::mix(a.pins[i], b.pins[i], share);
  for (size_t i = 0; i < a.spans.size(); ++i)
    drive.spans[i] = vatbake::mix(a.spans[i], b.spans[i], share);
}

Drive copy_of(const DriveView& view) {
  return {{view.joints.begin(), view.joints.end()},
          {view.accelerations.begin(), view.accelerations.end()},
          {view.shapes.begin(), view.shapes.end()},
          {view.pins.begin(), view.pins.end()},
          {view.spans.begin(), view.spans.end()}};
}

void shift(Drive& drive, std::span<const Link> links, const Vec3& by) {
  for (size_t i = 0; i < links.size(); ++i) {
    if (links[i].root == i) drive.joints[i].move += by;
  }
  for (Shape& shape : drive.shapes) shape.frame.move += by;
  for (Vec3& pin : drive.pins) pin += by;
}

}  // namespace

Player::Player(Stepper stepper, const DriveView& first, double tick, const SolverSettings& settings)
    : stepper_(std::move(stepper)),
      tick_(tick),
      teleport_cosine_(std::cos(teleport_spin * tick / 2)),
      settings_(settings),
      from_(copy_of(first)),
      to_(from_) {
  place(first);
}

void Player::place(const DriveView& drive) {
  state_ = {animated_bodies(stepper_.links(), drive)};
  stepper_.read(state_, drive);
}

void Player::teleport(const DriveView& from, const DriveView& to) {
  for (size_t i = 0; i < state_.bodies.size(); ++i) {
    const size_t root = stepper_.links()[i].root;
    const Quat turn = to.joints[root].turn * ~from.joints[root].turn;
    BodyState& body = state_.bodies[i];
    body = {to.joints[root].move + rotate(turn, body.center - from.joints[root].move),
            (turn * body.turn).normalized(), rotate(turn, body.velocity), body.spin};
  }
  stepper_.read(state_, to);
}

bool Player::is_teleport(const DriveView& from, const DriveView& to) const {
  const double farthest = settings_.teleport_speed * tick_;
  return (to.joints[0].move - from.joints[0].move).length2() > farthest * farthest ||
         std::abs(from.joints[0].turn ^ to.joints[0].turn) < teleport_cosine_;
}

/// Blames the link that turns fastest, and the collider that pushes hardest.
void Player::note_cap(double time, SolveReport& report) const {
  if (report.capped_ticks++ > 0) return;
  const auto fastest = std::ranges::max_element(
      state_.bodies, {}, [](const BodyState& body) { return body.spin.length2(); });
  report.first_cap = {stepper_.links()[fastest - state_.bodies.begin()].name, "", time};
  double hardest = 0;
  for (const RodContact& contact : state_.contacts) {
    if (contact.state.impulse <= hardest) continue;
    hardest = contact.state.impulse;
    report.first_cap = incident_at(stepper_.couplings().pairs[contact.pair], stepper_.couplings(),
                                   stepper_.links(), time);
  }
}

void Player::advance(const DriveView& from, const DriveView& to, double time, SolveReport& report) {
  simulated_ += tick_;
  if (is_teleport(from, to)) return teleport(from, to);
  saved_ = state_;
  const double wanted = substeps_wanted();
  bool is_capped = false;
  for (auto count = static_cast<int>(std::min<double>(wanted, settings_.max_substeps));;) {
    const bool is_last = count >= settings_.max_substeps;
    const bool is_met =
        substep(from, to, count, is_last) && (is_last || substeps_wanted() <= overrun * count);
    report.substeps = std::max(report.substeps, count);
    is_capped = is_last && (!is_met || wanted > count);
    if (is_met || is_last) break;
    state_ = saved_;
    count = std::min(2 * count, settings_.max_substeps);
  }
  const double wildest = 10.0 * settings_.max_substeps / tick_;  // rad/s
  const bool is_sound = std::ranges::all_of(state_.bodies, [&](const BodyState& body) {
    return body.spin.length2() < wildest * wildest;
  });
  if (is_capped || !is_sound) note_cap(time, report);
  if (!is_sound) place(to);
}

void Player::halt() {
  for (BodyState& body : state_.bodies) body.velocity = body.spin = Vec3(0);
  for (RowState& row : state_.row_states) row.rate = 0;
}

/// Doubled.
double Player::kinetic_energy() const {
  double sum = 0;
  for (size_t i = 0; i < state_.bodies.size(); ++i) {
    const BodyState& body = state_.bodies[i];
    const Link& link = stepper_.links()[i];
    sum += link.mass * body.velocity.length2() + body.spin.dot(body.spin * link.inertia);
  }
  return sum;
}

/// Takes one step of at most `most` ticks in a still pose, and returns how many it spanned. Only
/// where the bodies end up matters, so clear of colliders it may be as long as is stable.
size_t Player::fall(const DriveView& drive, size_t most, SolveReport& report) {
  const double longest = std::min(static_cast<double>(most), std::floor(1 / pace()));
  if (longest > 1 && state_.last_step > 0 && state_.contacts.empty()) {
    saved_ = state_;
    if (stepper_.step(state_, drive, drive, longest * tick_) && state_.contacts.empty() &&
        pace() * longest <= overrun) {
      simulated_ += longest * tick_;
      return static_cast<size_t>(longest);
    }
    state_ = saved_;
  }
  advance(drive, drive, 0, report);
  return 1;
}

/// Kinetic damping (Cundall, 1976): the bodies fall freely, and are stopped whenever they pass
/// their top speed. That takes a few swings, where a heavily damped chain would creep for minutes.
void Player::settle(const DriveView& drive) {
  place(drive);
  stepper_.set_damped(false);
  const auto window = static_cast<size_t>(  // ticks
      std::lround(settling_window * std::sqrt(std::max(stepper_.length(), 1.0)) / tick_));
  double peak = 0;
  size_t since_halt = 0;  // ticks
  // A window that needs many substeps counts for more, as a trapped chain may never settle.
  for (double spent = 0; spent < most_windows * settings_.preroll;) {
    stop_if_cancelled();
    const std::vector<BodyState> before = state_.bodies;
    SolveReport report;
    for (size_t left = window; left > 0;) {
      const size_t ticks = fall(drive, std::min(left, longest_fall), report);
      left -= ticks;
      since_halt += ticks;
      const double energy = kinetic_energy();
      // The pauses grow, or a chattering contact would stop a slow swing before it got anywhere.
      const bool is_pausing = since_halt < window && static_cast<double>(since_halt) < spent;
      peak = is_pausing ? energy : std::max(peak, energy);
      if (energy >= (ticks > 1 ? 1 : past_peak) * peak) continue;
      if (ticks > 1) {  // a long step overshoots the peak, so it is taken back
        state_ = saved_;
        state_.last_step = 0;
      }
      halt();
      peak = 0;
      since_halt = 0;
    }
    spent += std::sqrt(report.substeps);
    if (distance_from(before) < settled_within) break;
  }
  halt();
  stepper_.set_damped(true);
}

void Player::preroll(const DriveView& first, const DriveView& second) {
  const DriveView& next = is_teleport(first, second) ? first : second;
  const Vec3 velocity = (next.joints[0].move - first.joints[0].move) / tick_;
  const auto drive_at = [&](Drive& drive, double time) {
    const double eased = lead_in * std::expm1(time / lead_in);
    mix_into(drive, first, next, eased / tick_);
    shift(drive, stepper_.links(), velocity * (time - eased));
  };
  const auto ticks = static_cast<int>(std::lround(settings_.preroll / 2 / tick_));
  std::array drives{from_, from_};
  drive_at(drives[1], -ticks * tick_);
  // A chain that travels steadily hangs as a still one does in a headwind.
  Drive& still = drives[0] = drives[1];
  for (size_t i = 0; i < still.accelerations.size(); ++i)
    still.accelerations[i] -= velocity * stepper_.links()[i].drag;
  settle(still);
  for (BodyState& body : state_.bodies) body.velocity = velocity;
  SolveReport ignored;
  for (int left = ticks; left-- > 0;) {
    std::swap(drives[0], drives[1]);
    drive_at(drives[1], -left * tick_);
    advance(drives[0], drives[1], 0, ignored);
    const double kept = 1 - settling_drag * tick_ * (1 - std::exp(-left * tick_ / lead_in));
    for (BodyState& body : state_.bodies) {
      body.velocity = velocity + (body.velocity - velocity) * kept;
      body.spin *= kept;
    }
  }
}

Pass Player::play(const Drives& drives, const Pass& before) {
  VATBAKE_ASSERT(drives.size() > 0);
  Pass pass;
  pass.deviations.reserve(drives.size() * state_.bodies.size());
  for (size_t checkpoint = 0; checkpoint * checkpoint_ticks < drives.size() && !pass.has_converged;
       ++checkpoint) {
    pass.checkpoints.push_back(
        play_to_checkpoint(drives, checkpoint * checkpoint_ticks, pass.deviations));
    pass.has_converged = checkpoint < before.checkpoints.size() &&
                         distance_from(before.checkpoints[checkpoint].bodies) < converges_within;
  }
  if (pass.has_converged) {
    pass.deviations.insert(pass.deviations.end(),
                           before.deviations.begin() + std::ssize(pass.deviations),
                           before.deviations.end());
    pass.checkpoints.insert(pass.checkpoints.end(),
                            before.checkpoints.begin() + std::ssize(pass.checkpoints),
                            before.checkpoints.end());
  }
  return pass;
}

/// Each cycle's change is a fixed share of the one before, so the rest of them sum to a known
/// multiple of the last (Aitken's extrapolation).
bool Player::skip_creep(std::span<const BodyState> last, std::span<const BodyState> earlier,
                        const DriveView& drive) {
  std::vector<Vec3> turns;
  Vec3 sums(
      0);  // of the earlier change squared, of the two changes' product, and of the last squared
  for (size_t i = 0; i < last.size(); ++i) {
    const Vec3 before = turn_vector(last[i].turn * ~earlier[i].turn);
    const Vec3& now = turns.emplace_back(turn_vector(state_.bodies[i].turn * ~last[i].turn));
    sums += Vec3(before.length2(), before.dot(now), now.length2());
  }
  const double share = sums.y / sums.x;
  const double factor = share / (1 - share);
  const bool is_steady = sums.y > steady_creep * std::sqrt(sums.x * sums.z);
  if (!is_steady || share < slow_creep || share >= 1 || factor * std::sqrt(sums.z) > longest_skip)
    return false;
  std::vector<Deviation> moved(last.size());
  for (size_t i = 0; i < last.size(); ++i) {
    BodyState& body = state_.bodies[i];
    body.turn = (from_turn_vector(turns[i] * factor) * body.turn).normalized();
    body.velocity += (body.velocity - last[i].velocity) * factor;
    body.spin += (body.spin - last[i].spin) * factor;
    // Its joint stays as it was, so that no gap opens.
    find_deviations(stepper_.links().first(i + 1), state_.bodies, drive, moved);
    body.center += rotate(moved[i].frame, state_.deviations[i].move - moved[i].move);
  }
  stepper_.read(state_, drive);
  return true;
}

ChainMotion Player::motion_of(Pass pass) const {
  ChainMotion motion{std::move(pass.deviations), {.simulated = simulated_}};
  for (const Checkpoint& checkpoint : pass.checkpoints) motion.report.include(checkpoint.report);
  return motion;
}

double Player::distance_from(std::span<const BodyState> earlier) const {
  double worst = 0;
  for (size_t i = 0; i < earlier.size(); ++i) {
    const BodyState& now = state_.bodies[i];
    worst = std::max({worst, angle_between(now.turn, earlier[i].turn),
                      0.1 * (now.spin - earlier[i].spin).length(),
                      (now.center - earlier[i].center).length() / stepper_.length(),
                      0.1 * (now.velocity - earlier[i].velocity).length() / stepper_.length()});
  }
  return worst;
}

Checkpoint Player::play_to_checkpoint(const Drives& drives, size_t first,
                                      std::vector<Transform>& deviations) {
  stop_if_cancelled();
  SolveReport report;
  for (size_t tick = first; tick < std::min(first + checkpoint_ticks, drives.size()); ++tick) {
    if (tick > 0)
      advance(drives[tick - 1], drives[tick], static_cast<double>(tick) * tick_, report);
    for (const Deviation& deviation : state_.deviations)
      deviations.push_back({deviation.move, deviation.turn});
    report.limit_error = std::max(report.limit_error, state_.limit_error);
    report.stretch = std::max(report.stretch, state_.gaps / stepper_.length());
  }
  return {state_.bodies, report};
}

/// How many steps a tick needs. Tension makes a link vibrate sideways, and a step must be short
/// enough to follow that.
double Player::pace() const {
  double fastest = state_.squared_vibration / (most_vibration * most_vibration);
  for (const BodyState& body : state_.bodies)
    fastest = std::max(fastest, body.spin.length2() / (most_turn * most_turn));
  return std::sqrt(fastest) * tick_;
}

double Player::substeps_wanted() const {
  const double steps = pace();
  if (steps < 1) return 1;
  return std::isfinite(steps) ? std::floor(steps) + 1 : 1e9;
}

bool Player::substep(const DriveView& from, const DriveView& to, int count, bool must_finish) {
  if (count == 1) return stepper_.step(state_, from, to, tick_);
  bool is_met = true;
  mix_into(to_, from, to, 0);
  for (int i = 1; i <= count && (is_met || must_finish); ++i) {
    std::swap(from_, to_);
    mix_into(to_, from, to, static_cast<double>(i) / count);
    is_met = stepper_.step(state_, from_, to_, tick_ / count) && is_met;
  }
  return is_met;
}

}  // namespace vatbake::sim
