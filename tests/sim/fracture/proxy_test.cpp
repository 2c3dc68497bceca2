#include "sim/fracture/hulls/bodies.h"
#include "sim/fracture/hulls/hull.h"
#include "sim/geometry/sampling.h"
#include "tests/support/solids.h"

namespace vatbake::test {
namespace {

double hull_volume(const Polytope& hull) {
  return mass_properties(std::span(&hull, 1)).volume;
}

Body body_of(const Mesh& mesh, const sim::CollisionSettings& settings = {}) {
  Notes notes;
  return sim::make_bodies({{{"piece", mesh}}}, settings, notes)[0];
}

TEST(Hull, ATurnedBoxHasSixWholeFaces) {
  Random random(3);
  for (int i = 0; i < 50; ++i) {
    const Mat4 turn = compose(random_direction(random) * 100,
                              axis_angle(random_direction(random), random.uniform(0, pi)));
    const Polytope hull =
        sim::convex_hull(transformed(samples::box(Vec3(0), {1, 2, 0.1}), turn).positions, 0);
    EXPECT_EQ(hull.faces.size(), 6);
    EXPECT_NEAR(hull_volume(hull), 0.2, 1e-6);
  }
}

TEST(Hull, ASphereIsHeldByFewFaces) {
  Random random(1);
  std::vector<Vec3> points(3000);
  for (Vec3& point : points) point = random_direction(random);
  const Polytope hull = sim::convex_hull(points, 0);
  EXPECT_LT(hull.faces.size(), 150);
  EXPECT_NEAR(hull_volume(hull), 4 * pi / 3, 0.25);
  for (const Polytope::Face& face : hull.faces)
    EXPECT_LE(reach_along(points, face.plane.normal), face.plane.offset + 1e-3);
}

TEST(Hull, ASheetALineAndAPointAreThickened) {
  EXPECT_NEAR(
      hull_volume(sim::convex_hull(std::vector<Vec3>{{0, 0, 0}, {3, 0, 4}, {0, 2, 0}}, 0.1)),
      5 * 0.1, 1e-6);
  EXPECT_NEAR(hull_volume(sim::convex_hull(std::vector<Vec3>{{0, 0, 0}, {3, 0, 4}}, 0.1)), 5 * 0.01,
              1e-6);
  EXPECT_NEAR(hull_volume(sim::convex_hull(std::vector<Vec3>{{1, 2, 3}}, 0.1)), 0.001, 1e-9);
}

TEST(Bodies, HullsFollowARingWithinTheTolerance) {
  for (const double tolerance : {0.5, 0.2}) {
    const Body body = body_of(torus(3, 0.5, 24), {tolerance, 200});
    Random random(1);
    for (int i = 0; i < 20'000; ++i) {
      const Vec3 point = random_point(random, Box3{{-4, -1, -4}, {4, 1, 4}});
      const double outside = std::hypot(std::hypot(point.x, point.z) - 3, point.y) - 0.5;
      const bool is_held = std::ranges::any_of(body.hulls, [&](const Polytope& hull) {
        return std::ranges::all_of(hull.faces,
                                   [&](auto& f) { return f.plane.distance(point) <= 0; });
      });
      ASSERT_FALSE(is_held && outside > tolerance) << point;
      ASSERT_FALSE(!is_held && outside < -tolerance) << point;
    }
  }
}

TEST(Bodies, AConcavePieceWeighsWhatItEncloses) {
  const Mesh ell =
      merged({{"", samples::box(Vec3(0), {3, 1, 1})}, {"", samples::box({0, 1, 0}, {1, 3, 1})}});
  const MassProperties mass = body_of(ell).mass;
  EXPECT_NEAR(mass.volume, 5, 1e-9);
  EXPECT_THAT(mass.center, IsNear(Vec3(1.1, 1.1, 0.5), 1e-9));
}

TEST(Bodies, OpenAndInsideOutPiecesWeighWhatTheyLookLike) {
  Mesh inside_out = samples::box(Vec3(0), {1, 2, 3});
  for (Triangle& triangle : inside_out.triangles)
    std::swap(triangle.corners[0], triangle.corners[1]);
  for (const Mesh& mesh : {inside_out, samples::box(Vec3(0), {1, 2, 3}, 0, samples::Ends::top),
                           samples::box(Vec3(0), {1, 2, 3}, 0, samples::Ends::none)}) {
    const MassProperties mass = body_of(mesh).mass;
    EXPECT_NEAR(mass.volume, 6, 1e-6);
    EXPECT_THAT(mass.center, IsNear(Vec3(0.5, 1, 1.5), 1e-6));
  }
}

}  // namespace
}  // namespace vatbake::test
