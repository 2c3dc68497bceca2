// The solver against what mechanics says must happen.
#include "sim/core/random.h"
#include "tests/support/rigs.h"

namespace vatbake::test {
namespace {

constexpr double length = 0.5;
constexpr double width = 0.1;
constexpr double own_inertia = (length * length + width * width) / 12;  // for a mass of 1

sim::Dynamics free_chain() {
  return {.chains = {"link_1"},
          .box = {{{width, length, width}}},
          .twist = {},
          .cone = {pi},
          .angular_spring = {},
          .damping = {0}};
}

const sim::Surroundings unsettled{.solver = {.preroll = 0}};

Vec3 tilted(double angle) {
  return Vec3(std::sin(angle), -std::cos(angle), 0) * length;
}

/// A link's angle from straight down, at each tick.
std::vector<double> angles_of(const PoseFixture& fixture, const std::string& link,
                              const std::string& end) {
  std::vector<double> angles;
  for (size_t tick = 0; tick < fixture.take.ticks; ++tick) {
    const Vec3 along = fixture.at(end, tick) - fixture.at(link, tick);
    angles.push_back(std::atan2(along.x, -along.y));
  }
  return angles;
}

/// The time and height of each maximum, by a parabola through the ticks round it.
std::vector<Vec2> peaks_of(std::span<const double> values) {
  std::vector<Vec2> peaks;
  for (size_t i = 1; i + 1 < values.size(); ++i) {
    const auto [a, b, c] = std::array{values[i - 1], values[i], values[i + 1]};
    if (b > a && b >= c)
      peaks.emplace_back(
          (static_cast<double>(i) + (a - c) / (2 * (a - 2 * b + c))) / sim::simulation_rate, b);
  }
  return peaks;
}

double period_with(const Vec3& box) {
  PoseFixture fixture(strand(1, tilted(2 * degree)).finish("skin"), 8);
  sim::Dynamics node = free_chain();
  node.box = {box};
  apply(node, unsettled, fixture.scope());
  const std::vector<Vec2> peaks = peaks_of(angles_of(fixture, "link_1", "link_end"));
  return (peaks.at(2).x - peaks[0].x) / 2;
}

TEST(Theory, ACompoundPendulumHasItsPeriodAndALargerBoxIsSlower) {
  for (const double side : {0.05, 0.4, 1.0}) {
    const double inertia = (length * length + side * side) / 12 + length * length / 4;
    const double expected = 2 * pi * std::sqrt(inertia / (earth_gravity * length / 2));
    EXPECT_NEAR(period_with({side, length, side}), expected, 0.001 * expected);
  }
}

TEST(Theory, SpringsHaveTheirFrequencyAndDecay) {
  for (const auto& [frequency, ratio, slides] :
       {std::tuple(1.0, 0.05, false), {5, 0.2, false}, {2, 0.1, true}, {8, 0.15, true}}) {
    PoseFixture fixture(strand(1, tilted(0)).finish("skin"), 6 / frequency);
    sim::Dynamics node = free_chain();
    (slides ? node.linear_spring : node.angular_spring) = {{frequency}, {ratio}};
    if (slides) node.slide[0] = {};
    if (slides) node.cone = {0};
    node.gravity_scale = {0};
    node.force = {.keys = {{0, {3, 0, 0}}, {0.05, Vec3(0)}}, .is_point = true};
    apply(node, unsettled, fixture.scope());
    std::vector<double> offsets;
    for (size_t tick = 0; tick < fixture.take.ticks; ++tick)
      offsets.push_back(fixture.at("link_end", tick).x);
    const std::vector<Vec2> peaks = peaks_of(offsets);
    const double period = 1 / (frequency * std::sqrt(1 - ratio * ratio));
    const double decay = 2 * pi * frequency * ratio;
    EXPECT_NEAR((peaks.at(4).x - peaks[1].x) / 3, period, 0.02 * period);
    EXPECT_NEAR(std::log(peaks[1].y / peaks[4].y) / (peaks[4].x - peaks[1].x), decay, 0.02 * decay);
  }
}

TEST(Theory, AStiffUndampedSpringKeepsItsAmplitudeAsTheStepChanges) {
  constexpr double amplitude = 0.01;  // m
  const double rate = 2 * pi * 40;
  sim::Stepper stepper(
      {{.slide = {sim::Range(), sim::locked, sim::locked}, .linear_spring = {rate * rate, 0}}},
      false, {});
  const sim::Drive still{.joints = {Transform()}, .accelerations = {Vec3(0)}};
  sim::Stepper::State state{.bodies = {{.center = {amplitude, 0, 0}}}};
  stepper.read(state, still);
  Random random(1);
  double widest = 0;  // in the second half
  for (int i = 0; i < 2000; ++i) {
    ASSERT_TRUE(stepper.step(state, still, still, random.uniform(0.2, 1) / sim::simulation_rate));
    if (i >= 1000) widest = std::max(widest, std::abs(state.bodies[0].center.x));
  }
  EXPECT_NEAR(widest, amplitude, 0.01 * amplitude);
}

/// Lagrange's equations for two equal links: the angles and their rates in, their derivatives out.
Imath::V4d double_pendulum(const Imath::V4d& s) {
  const double first = own_inertia + 1.25 * length * length;
  const double second = own_inertia + 0.25 * length * length;
  const double coupling = length * length / 2 * std::cos(s.x - s.y);
  const double whirl = length * length / 2 * std::sin(s.x - s.y);
  const double a = -whirl * s.w * s.w - 1.5 * earth_gravity * length * std::sin(s.x);
  const double b = whirl * s.z * s.z - 0.5 * earth_gravity * length * std::sin(s.y);
  const double determinant = first * second - coupling * coupling;
  return {s.z, s.w, (a * second - b * coupling) / determinant,
          (b * first - a * coupling) / determinant};
}

TEST(Theory, ADoublePendulumFollowsRungeKutta) {
  PoseFixture fixture(strand(2, tilted(60 * degree)).finish("skin"), 4);
  apply(free_chain(), unsettled, fixture.scope());
  const std::vector<double> upper = angles_of(fixture, "link_1", "link_2");
  const std::vector<double> lower = angles_of(fixture, "link_2", "link_end");
  Imath::V4d state(60 * degree, 60 * degree, 0, 0);
  const double step = fixture.take.step();
  for (size_t tick = 0; tick < upper.size(); ++tick) {
    ASSERT_NEAR(upper[tick], state.x, 0.3 * degree) << tick;
    ASSERT_NEAR(lower[tick], state.y, 0.3 * degree) << tick;
    const Imath::V4d k1 = double_pendulum(state);
    const Imath::V4d k2 = double_pendulum(state + k1 * (step / 2));
    const Imath::V4d k3 = double_pendulum(state + k2 * (step / 2));
    state += (k1 + k2 * 2 + k3 * 2 + double_pendulum(state + k3 * step)) * (step / 6);
  }
}

TEST(Theory, AnUndampedChainKeepsItsEnergyForAMinute) {
  PoseFixture fixture(strand(3, tilted(70 * degree)).finish("skin"), 60);
  sim::Dynamics node = free_chain();
  node.force = {.keys = {{0, {0, 0, 9}}, {0.3, Vec3(0)}}, .is_point = true};  // out of the plane
  apply(node, unsettled, fixture.scope());
  const auto energy = [&](size_t tick) {
    double sum = 0;
    for (const char* link : {"link_1", "link_2", "link_3"}) {
      const Vec3 half = tilted(70 * degree) / 2;
      const Transform before = fixture.world(link, tick - 1);
      const Transform after = fixture.world(link, tick + 1);
      const Vec3 spin = turn_vector(~before.turn * after.turn) / (2 * fixture.take.step());
      const double twist = spin.dot(half.normalized());
      sum +=
          earth_gravity * fixture.world(link, tick)(half).y +
          ((after(half) - before(half)) / (2 * fixture.take.step())).length2() / 2 +
          (own_inertia * (spin.length2() - twist * twist) + width * width / 6 * twist * twist) / 2;
    }
    return sum + earth_gravity * 4.5 * length;  // above hanging still
  };
  const double start = energy(100);
  for (size_t tick = 100; tick < fixture.last(); tick += 50)
    ASSERT_LT(energy(tick), 1.01 * start) << tick;
  EXPECT_GT(energy(fixture.last() - 1), 0.9 * start);
}

TEST(Theory, AChainsTipMovesItsRootAndStrungSinglesDoNot) {
  for (const bool is_chain : {true, false}) {
    PoseFixture fixture(strand(2, tilted(0)).finish("skin"), 1);
    sim::Dynamics node = free_chain();
    if (!is_chain) node.bones = {"link_?"};
    if (!is_chain) node.chains = {};
    node.wind = {0, 1};  // only the tip feels it
    apply(node, {.winds = {{.gusts = 0}}}, fixture.scope());
    EXPECT_GT(fixture.at("link_end", 240).x - fixture.at("link_2", 240).x, 0.05);
    EXPECT_EQ(std::abs(fixture.at("link_2", 240).x) > 1e-9, is_chain);
  }
}

TEST(Theory, FrictionHoldsOnASlopeOnlyPastItsTangent) {
  for (const double friction : {0.2, 0.6}) {
    PoseFixture fixture(strand(1, tilted(0)).finish("skin"), 1);
    sim::Dynamics node = free_chain();
    node.slide = {};
    node.cone = {0};
    node.radius = {0};
    node.friction = friction;
    const double slope = 20 * degree;
    const sim::Collider ramp{.kind = sim::ShapeKind::plane,
                             .position = tilted(0),
                             .normal = {std::sin(slope), std::cos(slope), 0}};
    apply(node, {{ramp}, {}, {.preroll = 0}}, fixture.scope());
    const double expected =
        std::max(std::sin(slope) - friction * std::cos(slope), 0.0) * earth_gravity / 2;
    EXPECT_NEAR(fixture.at("link_1", 240).length(), expected, 0.03);
  }
}

}  // namespace
}  // namespace vatbake::test
