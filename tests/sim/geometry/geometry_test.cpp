#include "sim/core/names.h"
#include "sim/geometry/sampling.h"
#include "sim/scene/body.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

TEST(Mass, BoxHasTheTextbookInertiaFarFromTheOrigin) {
  const Vec3 low(1000, 2000, 3000);
  const MassProperties mass = mass_properties(samples::box(low, low + Vec3(1, 2, 3)), low);
  EXPECT_NEAR(mass.volume, 6, 1e-9);
  EXPECT_THAT(mass.center, IsNear(low + Vec3(0.5, 1, 1.5), 1e-9));
  EXPECT_NEAR(mass.inertia[0][0], 6.0 / 12 * (4 + 9), 1e-9);
  EXPECT_NEAR(mass.inertia[1][1], 6.0 / 12 * (1 + 9), 1e-9);
  EXPECT_NEAR(mass.inertia[0][1], 0, 1e-9);
}

TEST(Mass, PrincipalAxesDiagonaliseATurnedBox) {
  const Mesh box =
      transformed(samples::box(Vec3(0), {1, 2, 3}), compose(Vec3(0), from_euler({0.3, 0.8, 2})));
  const Mat3 inertia = mass_properties(box, Vec3(0)).inertia;
  const Mat3 axes = principal_axes(inertia).toMatrix33();
  const Mat3 moments = axes * inertia * axes.transposed();
  EXPECT_THAT(Vec3(moments[0][1], moments[0][2], moments[1][2]), IsNear(Vec3(0), 1e-9));
}

TEST(Polytope, TheTwoSidesOfACutAddUpToTheWhole) {
  Random random(1);
  for (int i = 0; i < 200; ++i) {
    // Every other plane passes exactly through vertices.
    const Plane plane = i % 2 == 0 ? Plane{random_direction(random), random.uniform(-1, 1)}
                                   : Plane{Vec3(1, i % 3 - 1, i % 5 == 0 ? 1 : 0).normalized(), 0};
    std::array halves{box_polytope({Vec3(-1), Vec3(1)}), box_polytope({Vec3(-1), Vec3(1)})};
    clip(halves[0], plane);
    clip(halves[1], {-plane.normal, -plane.offset});
    EXPECT_NEAR(mass_properties(halves).volume, 8, 1e-12);
    EXPECT_LE(reach_along(halves[0].vertices, plane.normal), plane.offset + 1e-12);
  }
}

TEST(Polytope, ShrinkingMovesEveryFaceIn) {
  const std::array inner{shrunk(box_polytope({Vec3(0), {1, 2, 3}}), 0.25)};
  EXPECT_NEAR(mass_properties(inner).volume, 0.5 * 1.5 * 2.5, 1e-12);
}

TEST(Mesh, MirroringKeepsOutsideOutside) {
  const Mesh mirrored =
      transformed(samples::box(Vec3(0), Vec3(1)), compose(Vec3(0), {}, {-2, 1, 1}));
  EXPECT_NEAR(volume_of(mirrored), 2, 1e-12);
  for (const Triangle& triangle : mirrored.triangles) {
    EXPECT_THAT(mirrored.normals[triangle.corners[0]],
                IsNear(area_vector(corners_of(mirrored, triangle)).normalized(), 1e-6));
  }
}

TEST(Mesh, AppendingFillsInTangentsThatFollowTheUvs) {
  Mesh plain;
  samples::add_polygon(plain, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});  // u is x, and up the image is y
  Mesh rich = samples::tinted(plain, Vec3(0.5));
  rich.tangents.assign(3, {0, 1, 0, -1});
  append(plain, rich);
  EXPECT_EQ(plain.tangents[0], Vec4f(1, 0, 0, 1));
  EXPECT_EQ(plain.tangents[3], Vec4f(0, 1, 0, -1));
  EXPECT_EQ(plain.color_sets[0][0], Vec4f(1));
}

TEST(Mesh, VerticesThatDifferOnlyInALaterUvSetStayApart) {
  Mesh mesh = merged({blocks(1, 1, 1)[0], blocks(1, 1, 1)[0]});
  EXPECT_EQ(without_repeated_vertices(mesh).positions.size(), 24);
  mesh.uv_sets.emplace_back(24, Vec2f(0)).resize(48, Vec2f(1));
  EXPECT_EQ(without_repeated_vertices(mesh).positions.size(), 48);
}

[[gnu::noinline]] void move_as_floats(std::span<Vec3> points, const Vec3& by) {
  for (Vec3& point : points) point = Vec3f(point + by);
}

TEST(Rounding, APointThatGoesThroughFloatsIsRoundedOnEveryAxis) {
  std::vector points(3, Vec3(0.1));
  move_as_floats(points, Vec3(0));
  EXPECT_EQ(points[2], Vec3(0.100000001490116119384765625));  // the float nearest 0.1
}

TEST(Angles, TheQuickArctangentAgreesWithTheLibrarysAllTheWayRound) {
  for (int step = -1800; step <= 1800; ++step) {
    const double y = 3 * std::sin(step * 0.1 * degree);
    const double x = 3 * std::cos(step * 0.1 * degree);
    ASSERT_NEAR(angle_of(y, x), std::atan2(y, x), 1e-10) << step;
  }
  EXPECT_EQ(angle_of(0, 0), 0);
  EXPECT_EQ(angle_of(-1, 0), -pi / 2);
}

TEST(Names, WildcardsMatchWholeNames) {
  EXPECT_TRUE(matches("wall_*", "wall_"));
  EXPECT_TRUE(matches("*a*b?", "xaabab1"));
  EXPECT_FALSE(matches("wall", "wall_1"));
  EXPECT_FALSE(matches("*.L", "hand.R"));
}

TEST(Names, TheNearestIsOfferedFirst) {
  EXPECT_EQ(edit_distance("kitten", "sitting"), 3);
  EXPECT_EQ(did_you_mean("tial", std::vector<std::string>{"head", "Tail"}),
            R"( Did you mean "Tail", "head"?)");
}

}  // namespace
}  // namespace vatbake::test
