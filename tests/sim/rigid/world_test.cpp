#include "sim/rigid/world.h"

#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

// A world this large keeps its pieces in an order of its own.
TEST(World, EachOfThousandsOfPiecesKeepsItsIdItsPlaceAndItsSubstance) {
  constexpr size_t side = 60;
  constexpr double drop = 1;
  std::vector<Body> cubes;
  for (size_t x = 0; x < side; ++x) {
    for (size_t z = 0; z < side; ++z) {
      const Vec3 corner(2 * static_cast<double>(x), drop, 2 * static_cast<double>(z));
      const std::vector hulls{box_polytope({corner, corner + Vec3(1)})};
      cubes.push_back({mass_properties(hulls), hulls});
    }
  }
  const sim::BodyId bouncy(77);
  const sim::BodyId dull(2345);
  std::vector<sim::Substance> substances(cubes.size());
  substances[bouncy.index].bounce = 0.5;
  sim::World world(cubes, substances, sim::Ground(), {.gravity_scale = 1}, 1.0 / 60);
  world.release(bouncy);
  world.release(dull);
  std::vector<sim::Impact> impacts;
  for (int step = 0; step < 60 && impacts.empty(); ++step) impacts = world.step(1);

  ASSERT_EQ(impacts.size(), 2);
  for (const sim::Impact& impact : impacts) {
    const sim::BodyId id = impact.bodies[0];
    EXPECT_TRUE(id == bouncy || id == dull);
    EXPECT_TRUE(impact.bodies[1] == sim::ground_body);
    EXPECT_TRUE(world.carrier(id) == id);
    EXPECT_LT((impact.point - cubes[id.index].mass.center + Vec3(0, drop + 0.5, 0)).length(), 0.8);
  }
  world.step(std::nullopt);
  const double landing = std::sqrt(2 * earth_gravity * drop);
  EXPECT_NEAR(world.velocity(bouncy).y, 0.5 * landing, 0.1 * landing);
  EXPECT_NEAR(world.velocity(dull).y, 0, 0.1 * landing);
}

}  // namespace
}  // namespace vatbake::test
