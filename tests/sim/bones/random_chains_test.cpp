// What must hold for any chain, at any scale, against any collider.
#include "sim/geometry/distance.h"
#include "sim/geometry/sampling.h"
#include "tests/support/rigs.h"

namespace vatbake::test {
namespace {

/// A crooked chain that hangs from a base, which moves by `way` and back in the clip "clip".
struct RandomChain {
  Random random;
  double scale = std::pow(10, random.uniform(-1, 1));
  std::vector<Vec3> points{Vec3(0)};
  double length = 0;

  RandomChain(uint64_t seed, double crookedness) : random(seed) {
    for (uint64_t left = 3 + random.bits() % 5; left > 0; --left) {
      const double step = scale * random.uniform(0.08, 0.2);
      points.push_back(points.back() + (Vec3(0, -1, 0) + some(crookedness)).normalized() * step);
      length += step;
    }
  }

  Vec3 some(double size) { return random_point(random, Box3{Vec3(-size), Vec3(size)}); }

  [[nodiscard]] Model model(const Vec3& way) const {
    samples::Figure figure(plain_palette().materials);
    figure.bone("base", "", Vec3(0));
    figure.chain("link", "", "base", points, Vec2(0.01 * scale), 0);
    figure.clip("clip", 2, [&](double share, const samples::Figure::Setter& set) {
      set("base", Vec3(0), way * std::pow(std::sin(pi * share), 2));
    });
    return std::move(figure).finish("skin");
  }

  [[nodiscard]] std::vector<Vec3> joints(const PoseFixture& fixture, size_t tick) const {
    std::vector<Vec3> now;
    for (size_t i = 1; i <= points.size(); ++i) now.push_back(fixture.take.world(i, tick).move);
    return now;
  }

  [[nodiscard]] sim::Dynamics node() {
    return {.chains = {"link_1"},
            .cone = {150 * degree},
            .angular_spring = {{random.uniform(0, 3) / std::sqrt(scale)}},
            .radius = {{0.02 * scale}},
            .friction = random.uniform(0, 0.3),
            .space = sim::Space::world};
  }
};

/// The least distance from a collider to the bones between those joints.
double gap_to(const sim::Collider& collider, std::span<const Vec3> joints) {
  double least = std::numeric_limits<double>::infinity();
  for (size_t i = 1; i < joints.size(); ++i) {
    for (int k = 0; k <= 8; ++k) {
      const Vec3 point = mix(joints[i - 1], joints[i], k / 8.0);
      const Vec3 nearest = collider.end
                               ? nearest_on_segment(collider.position, *collider.end, point)
                               : collider.position;
      least = std::min(least, collider.kind == sim::ShapeKind::plane
                                  ? (point - collider.position).dot(collider.normal)
                                  : (point - nearest).length() - collider.radius);
    }
  }
  return least;
}

void expect_sound(const sim::SolveReport& report) {
  EXPECT_LT(report.stretch, 1e-3);
  EXPECT_LT(report.limit_error, 0.5 * degree);
}

TEST(RandomChains, LoweredOnToAColliderTheyTouchItAndStayOutside) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    RandomChain chain(seed, seed % 2 == 0 ? 0 : 0.3);  // a straight one meets it exactly end-on
    sim::Collider collider{.kind = std::array{sim::ShapeKind::plane, sim::ShapeKind::sphere,
                                              sim::ShapeKind::capsule}[seed % 3],
                           .position = chain.points.back() - Vec3(0, 0.1 * chain.length, 0),
                           .radius = chain.random.uniform(0.2, 0.5) * chain.length};
    if (collider.kind != sim::ShapeKind::plane) collider.position.y -= collider.radius;
    if (collider.kind == sim::ShapeKind::capsule) {
      collider.end = collider.position + Vec3(chain.length, 0, 0);
      collider.position.x -= chain.length;
    }
    PoseFixture fixture(chain.model({0, -0.6 * chain.length, 0}), 2, "clip");
    sim::Dynamics node = chain.node();
    node.gravity_scale = {seed % 2 == 0 ? 1.0 : 0.0};  // or a crooked one would hang elsewhere
    expect_sound(apply(node, {{collider}}, fixture.scope()).solve);
    double least = chain.length;
    for (size_t tick = 0; tick < fixture.take.ticks; tick += 4)
      least = std::min(least, gap_to(collider, chain.joints(fixture, tick)));
    EXPECT_NEAR(least, 0.02 * chain.scale, 0.005 * chain.length);
  }
}

TEST(RandomChains, StartingInsideAColliderTheyLeaveItAndGoOnHangingStill) {
  for (uint64_t seed = 100; seed < 130; ++seed) {
    SCOPED_TRACE(seed);
    RandomChain chain(seed, 0.1);
    const double radius = chain.random.uniform(0.05, 0.2) * chain.length;
    const sim::Collider ball{.position = chain.points[2] + chain.some(0.5 * radius),
                             .radius = std::min(radius, 0.5 * chain.points[2].length())};
    PoseFixture fixture(chain.model(Vec3(0)), 1, "clip");
    expect_sound(apply(chain.node(), {{ball}}, fixture.scope()).solve);
    const std::vector<Vec3> first = chain.joints(fixture, 0);
    EXPECT_GT(gap_to(ball, first), 0.02 * chain.scale - 0.005 * chain.length);
    EXPECT_LT(first.back().y, -0.6 * chain.length);
    EXPECT_THAT(chain.joints(fixture, fixture.last()).back(),
                IsNear(first.back(), 0.01 * chain.length));
  }
}

TEST(RandomChains, ATinyBoneAnywhereChangesNothing) {
  for (uint64_t seed = 200; seed < 215; ++seed) {
    SCOPED_TRACE(seed);
    RandomChain chain(seed, 0.2);
    sim::Dynamics node = chain.node();
    node.damping = {4};
    const Vec3 way = chain.some(0.3 * chain.length);
    PoseFixture without(chain.model(way), 2, "clip");
    const auto at = static_cast<ptrdiff_t>(chain.random.bits() % (chain.points.size() - 1));
    chain.points.insert(chain.points.begin() + at + 1,
                        chain.points[at] + chain.some(5e-4 * chain.scale));
    PoseFixture with(chain.model(way), 2, "clip");
    apply(node, {}, without.scope());
    expect_sound(apply(node, {}, with.scope()).solve);
    for (size_t tick = 0; tick < with.take.ticks; tick += 16)
      ASSERT_THAT(with.at("link_end", tick),
                  IsNear(without.at("link_end", tick), 0.01 * chain.length));
  }
}

TEST(RandomChains, HoweverSlowTheyHangPlumbFromTheFirstTick) {
  for (uint64_t seed = 300; seed < 315; ++seed) {
    SCOPED_TRACE(seed);
    RandomChain chain(seed, 0.8);
    PoseFixture fixture(chain.model(Vec3(0)), 0.1, "clip");
    apply({.chains = {"link_1"},
           .twist = {},
           .cone = {pi},
           .angular_spring = {},
           .damping = {chain.random.uniform(0, 30)}},
          {}, fixture.scope());
    EXPECT_THAT(fixture.at("link_end", 0), IsNear(Vec3(0, -chain.length, 0), 0.01 * chain.length));
  }
}

TEST(Dynamics, ALoopThatCreepsComesToRepeatLongBeforeItWouldByItself) {
  // A spring in thick air creeps at ω² / drag. At 0.16 a second, 20 s would leave 4% of the way.
  samples::Figure figure = strand(1, {0, -0.2, 0});
  figure.clip("nod", 0.5, [](double share, const samples::Figure::Setter& set) {
    set("base", {0, 0, 20 - 20 * std::cos(2 * pi * share)}, Vec3(0));
  });
  PoseFixture fixture(std::move(figure).finish("skin"), 0.5, "nod");
  fixture.take.loops = true;
  const sim::SolveReport report = apply({.chains = {"link_1"},
                                         .angular_spring = {{0.5}, {0.01}},
                                         .damping = {60},
                                         .gravity_scale = {0}},
                                        {}, fixture.scope())
                                      .solve;
  EXPECT_LT(report.blended, 0.02 * degree);
  EXPECT_LT(report.simulated, 10);
  // It swings about the middle of its base's turning, where the spring's pull averages nothing.
  const Vec3 tip = fixture.at("link_end", 0);
  EXPECT_NEAR(std::abs(std::atan2(tip.x, -tip.y)), 20 * degree, 1 * degree);
}

TEST(Dynamics, ChainsThatCollideWithEachOtherKeepTheirRadiiApart) {
  for (const bool collides : {false, true}) {
    samples::Figure figure(plain_palette().materials);
    figure.bone("base", "", Vec3(0));
    // Each starts out to its own side, and would swing through the other.
    for (const double side : {-1.0, 1.0}) {
      figure.chain(
          side < 0 ? "a" : "b", "", "base",
          {Vec3(0.06 * side, 0, 0), Vec3(0.2 * side, -0.15, 0), Vec3(0.34 * side, -0.3, 0)},
          Vec2(0.03), 0);
    }
    PoseFixture fixture(std::move(figure).finish("skin"), 1);
    apply(
        {.chains = {"?_1"}, .angular_spring = {}, .radius = {{0.03}}, .collides_chains = collides},
        {.solver = {.preroll = 0}}, fixture.scope());
    double least = 1;
    for (size_t tick = 0; tick < fixture.take.ticks; ++tick)
      least = std::min(least, fixture.at("b_end", tick).x - fixture.at("a_end", tick).x);
    EXPECT_THAT(least, collides ? testing::Matcher<double>(testing::DoubleNear(0.06, 0.002))
                                : testing::Matcher<double>(testing::Lt(0)));
  }
}

}  // namespace
}  // namespace vatbake::test
