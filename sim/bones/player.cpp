#include "sim/bones/player.h"

#include "sim/core/assert.h"
#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

constexpr double most_turn = 0.1;     // rad a substep, of a body or of its root
constexpr double most_vibration = 1;  // rad a substep, of a taut link's vibration; 2 is unstable
constexpr double teleport_spin = 80;  // rad/s; a root that turns faster has teleported
constexpr double converges_within = 0.002 * degree;  // fine enough to need no fade
constexpr size_t checkpoint_ticks = 24;
constexpr double lead_in = 0.15;      // s over which the pre-roll takes up a clip's first turning
constexpr double settling_drag = 10;  // 1/s

void mix_into(Drive& drive, const Drive& a, const Drive& b, double share) {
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
  if (a.pin) drive.pin = vatbake::mix(*a.pin, *b.pin, share);
}

}  // namespace

Player::Player(Stepper stepper, const Drive& first, double tick, const SolverSettings& settings)
    : stepper_(std::move(stepper)), tick_(tick), settings_(settings), from_(first), to_(first) {
  for (size_t row = 0; row < stepper_.rows().size(); ++row) {
    const Link& link = stepper_.links()[stepper_.rows()[row].link];
    const double inertia = (link.inertia[0][0] + link.inertia[1][1] + link.inertia[2][2]) / 2;
    if (stepper_.rows()[row].kind == RowKind::slide)
      tension_rows_.push_back({row, link.tip.length() / inertia});
  }
  place(first, Vec3(0));
}

/// Puts the bodies in the animated pose.
void Player::place(const Drive& drive, const Vec3& velocity) {
  state_ = {};
  Transform joint;
  for (size_t i = 0; i < drive.joints.size(); ++i) {
    joint = within(joint, drive.joints[i]);
    state_.bodies.push_back({joint(stepper_.links()[i].center), joint.turn, velocity});
  }
  stepper_.read(state_, drive);
}

void Player::teleport(const Drive& from, const Drive& to) {
  const Quat turn = to.joints[0].turn * ~from.joints[0].turn;
  for (BodyState& body : state_.bodies) {
    body = {to.joints[0].move + rotate(turn, body.center - from.joints[0].move),
            (turn * body.turn).normalized(), rotate(turn, body.velocity), rotate(turn, body.spin)};
  }
  stepper_.read(state_, to);
}

bool Player::is_teleport(const Drive& from, const Drive& to) const {
  return (to.joints[0].move - from.joints[0].move).length() > settings_.teleport_speed * tick_ ||
         std::abs(from.joints[0].turn ^ to.joints[0].turn) < std::cos(teleport_spin * tick_ / 2);
}

void Player::advance(const Drive& from, const Drive& to, SolveReport& report) {
  simulated_ += tick_;
  if (is_teleport(from, to)) return teleport(from, to);
  saved_ = state_;
  const double wanted = substeps_wanted();
  for (auto count = static_cast<int>(std::min<double>(wanted, settings_.max_substeps));;) {
    const bool is_last = count >= settings_.max_substeps;
    const bool is_met =
        substep(from, to, count, is_last) && (is_last || substeps_wanted() <= 1.7 * count);
    report.substeps = std::max(report.substeps, count);
    if (is_last && (!is_met || wanted > count)) ++report.capped_ticks;
    if (is_met || is_last) break;
    state_ = saved_;
    count = std::min(2 * count, settings_.max_substeps);
  }
  const auto is_sound = [&](const BodyState& body) {
    return (body.spin * tick_).length() < 10.0 * settings_.max_substeps;
  };
  if (!std::ranges::all_of(state_.bodies, is_sound)) place(to, Vec3(0));
}

void Player::preroll(const Drive& first, const Drive& second) {
  const Drive& next = is_teleport(first, second) ? first : second;
  const Vec3 velocity = (next.joints[0].move - first.joints[0].move) / tick_;
  const auto drive_at = [&](Drive& drive, double time) {
    const double eased = lead_in * std::expm1(time / lead_in);
    mix_into(drive, first, next, eased / tick_);
    const Vec3 behind = velocity * (time - eased);
    drive.joints[0].move += behind;
    for (Shape& shape : drive.shapes) shape.frame.move += behind;
    if (drive.pin) *drive.pin += behind;
  };
  const auto ticks = static_cast<int>(std::lround(settings_.preroll / tick_));
  std::array drives{first, first};
  drive_at(drives[1], -ticks * tick_);
  place(drives[1], velocity);
  SolveReport ignored;
  for (int left = ticks; left-- > 0;) {
    std::swap(drives[0], drives[1]);
    drive_at(drives[1], -left * tick_);
    advance(drives[0], drives[1], ignored);
    const double kept = 1 - settling_drag * tick_ * (1 - std::exp(-left * tick_ / lead_in));
    for (BodyState& body : state_.bodies) {
      body.velocity = velocity + (body.velocity - velocity) * kept;
      body.spin *= kept;
    }
  }
}

Pass Player::play(std::span<const Drive> drives, const Pass& before) {
  VATBAKE_ASSERT(!drives.empty());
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

Checkpoint Player::play_to_checkpoint(std::span<const Drive> drives, size_t first,
                                      std::vector<Transform>& deviations) {
  stop_if_cancelled();
  SolveReport report;
  for (size_t tick = first; tick < std::min(first + checkpoint_ticks, drives.size()); ++tick) {
    if (tick > 0) advance(drives[tick - 1], drives[tick], report);
    for (size_t link = 0; link < state_.bodies.size(); ++link)
      deviations.push_back(deviation_of({stepper_.links(), state_.bodies, drives[tick]}, link));
    measure(report);
  }
  return {state_.bodies, report};
}

/// Tension makes a link vibrate sideways, and a step must be short enough to follow that.
double Player::substeps_wanted() const {
  double fastest = 0;
  for (const BodyState& body : state_.bodies)
    fastest = std::max(fastest, body.spin.length2() / (most_turn * most_turn));
  if (state_.last_step > 0) {
    double tautest = 0;
    for (const TensionRow& tension : tension_rows_)
      tautest =
          std::max(tautest, std::abs(state_.row_states[tension.row].impulse) * tension.vibration);
    fastest = std::max(fastest, tautest / (state_.last_step * most_vibration * most_vibration));
  }
  return std::isfinite(fastest) ? std::floor(std::sqrt(fastest) * tick_) + 1 : 1e9;
}

bool Player::substep(const Drive& from, const Drive& to, int count, bool must_finish) {
  if (count == 1) return stepper_.step(state_, from, to, tick_);
  bool is_met = true;
  to_ = from;
  for (int i = 1; i <= count && (is_met || must_finish); ++i) {
    std::swap(from_, to_);
    mix_into(to_, from, to, static_cast<double>(i) / count);
    is_met = stepper_.step(state_, from_, to_, tick_ / count) && is_met;
  }
  return is_met;
}

void Player::measure(SolveReport& report) const {
  double gaps = 0;
  for (size_t i = 0; i < state_.values.size(); ++i) {
    const Row& row = stepper_.rows()[i];
    if (row.is_soft() || row.range.contains(state_.values[i])) continue;
    const double excess = row.range.excess(state_.values[i]);
    if (row.kind == RowKind::slide || row.kind == RowKind::pin) gaps += excess;
    if (row.is_angular()) report.limit_error = std::max(report.limit_error, excess);
    if (row.kind == RowKind::contact) report.penetration = std::max(report.penetration, excess);
  }
  report.stretch = std::max(report.stretch, gaps / stepper_.length());
}

}  // namespace vatbake::sim
