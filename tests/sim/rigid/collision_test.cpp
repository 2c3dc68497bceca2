#include <hwy/targets.h>

#include "sim/fracture/hulls/hull.h"
#include "sim/geometry/sampling.h"
#include "sim/rigid/collision/broad_phase.h"
#include "sim/rigid/collision/contacts.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using sim::to_bullet;

sim::Hull random_hull(Random& random) {
  std::vector<Vec3> points(14);
  for (Vec3& point : points) point = random_direction(random) * Vec3(0.6, 0.4, 0.2);
  return sim::make_hull(sim::convex_hull(points, 0), Mat4());
}

btTransform placed(const Vec3& at, const Vec3& axis = {1, 0, 0}, double angle = 0) {
  return btTransform(btQuaternion(to_bullet(axis), static_cast<float>(angle)), to_bullet(at));
}

/// How far the point lies outside the farthest of the hull's planes.
float outside(const sim::Hull& hull, const btVector3& point) {
  float distance = -1;
  for (int i = 0; i < hull.normals.size(); ++i) {
    distance = std::max(distance, hull.normals[i].dot(point - hull.vertices[hull.face(i)[0]]));
  }
  return distance;
}

TEST(Support, EveryVectorPathPicksWhatAPlainLoopDoes) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Random random(7);
    for (size_t count = 1; count < 70; ++count) {
      // Whole numbers make many ties.
      const auto draw = [&] {
        return to_bullet(count % 2 == 0 ? random_direction(random)
                                        : Vec3(Imath::V3i(random_direction(random) * 2)));
      };
      std::vector<btVector3> points(count);
      std::generate(points.begin(), points.end(), draw);
      const btVector3 direction = draw();
      const auto best = std::ranges::max_element(
          points, {}, [&](const btVector3& point) { return point.dot(direction); });
      EXPECT_EQ(sim::PointCloud(points).farthest(direction), best - points.begin())
          << hwy::TargetName(target);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Boxes, AWideSceneHasEachOfItsPairsOnce) {
  Random random(4);
  sim::BroadPhase broad_phase;
  std::vector<Box3> boxes(3000);
  for (uint32_t i = 0; i < boxes.size(); ++i) {
    broad_phase.createProxy({0, 0, 0}, {0, 0, 0}, 0, nullptr, 0, 0, nullptr);
    broad_phase.views[i].carrier = i;
  }
  // The first search has no strips. Each one finds only the pairs that the last did not have.
  std::vector<Box3> before = boxes;
  for (int search = 0; search < 3; ++search) {
    for (uint32_t i = 0; i < boxes.size(); ++i) {
      const Vec3f middle(random_point(random, Box3{{-15, 0, -10}, {15, 4, 10}}));
      const Vec3f half(i % 500 == 0 ? 5 : 0.4F);
      boxes[i] = {middle - half, middle + half};
      broad_phase.views[i].low = sim::to_bullet(boxes[i].min);
      broad_phase.views[i].high = sim::to_bullet(boxes[i].max);
    }
    broad_phase.calculateOverlappingPairs(nullptr);
    std::vector<sim::BroadPhase::Pair> found;
    for (const auto& finds : broad_phase.finds)
      std::ranges::copy(finds.begun, std::back_inserter(found));
    std::ranges::sort(found);
    std::vector<sim::BroadPhase::Pair> expected;
    for (uint32_t a = 0; a < boxes.size(); ++a) {
      for (uint32_t b = 0; b < a; ++b) {
        if (boxes[a].intersects(boxes[b]) && !before[a].intersects(before[b]))
          expected.push_back({a, b});
      }
    }
    EXPECT_GT(expected.size(), boxes.size());
    EXPECT_EQ(found, expected);
    before = boxes;
  }
}

TEST(Boxes, EveryVectorPathFindsWhatImathDoes) {
  Random random(3);
  std::vector<Box3> boxes(61);
  for (Box3& box : boxes) {
    // Whole numbers make many that just touch.
    for (int corner = 0; corner < 2; ++corner)
      box.extendBy(Vec3(Imath::V3i(random_direction(random) * 5)));
  }
  std::sort(boxes.begin(), boxes.end(),
            [](const Box3& a, const Box3& b) { return a.min.x < b.min.x; });
  sim::SortedBoxes sorted;
  for (size_t axis = 0; axis < 3; ++axis) {
    sorted.low[axis].resize(boxes.size() + sim::SortedBoxes::padding);
    sorted.high[axis] = sorted.low[axis];
    for (size_t i = 0; i < boxes.size(); ++i) {
      sorted.low[axis][i] = static_cast<float>(boxes[i].min[static_cast<int>(axis)]);
      sorted.high[axis][i] = static_cast<float>(boxes[i].max[static_cast<int>(axis)]);
    }
  }
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (uint32_t i = 0; i < boxes.size(); ++i) {
      std::vector<uint32_t> expected;
      for (uint32_t j = i + 1; j < boxes.size(); ++j) {
        if (boxes[i].intersects(boxes[j])) expected.push_back(j);
      }
      std::vector<uint32_t> found;
      sim::find_overlaps(sorted, i, found);
      EXPECT_EQ(found, expected) << hwy::TargetName(target);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

// No plane can part two hulls by more than two of their points are apart, so if both give the same
// figure it is the true distance.
TEST(Separation, FindsAPlaneAndTwoPointsThatAgree) {
  Random random(2);
  int apart = 0;
  for (int i = 0; i < 300; ++i) {
    const sim::Hull a = random_hull(random);
    const sim::Hull b = random_hull(random);
    const btTransform a_to_b = placed(random_direction(random) * random.uniform(0.3, 1.2),
                                      random_direction(random), random.uniform(0, pi));
    sim::Separation separation;
    sim::update_separation({a, b, a_to_b}, 10, separation);
    float gap = BT_LARGE_FLOAT;
    for (int j = 0; j < a.vertices.size() * b.vertices.size(); ++j) {
      gap = std::min(gap, separation.axis.dot(a_to_b * a.vertices[j % a.vertices.size()] -
                                              b.vertices[j / a.vertices.size()]));
    }
    EXPECT_NEAR(separation.gap, gap, 1e-5);
    EXPECT_LT(outside(b, separation.on_b), 1e-4);
    if (gap <= 0) continue;
    ++apart;
    EXPECT_LT(outside(a, a_to_b.invXform(separation.on_b + separation.axis * gap)), 1e-4);
  }
  EXPECT_THAT(apart, testing::AllOf(testing::Gt(50), testing::Lt(290)));
}

TEST(Contacts, ABoxSunkIntoAnotherHasFourAtItsDepth) {
  const sim::Hull box = sim::make_hull(box_polytope({Vec3(-0.5), Vec3(0.5)}), Mat4());
  const btTransform a_to_b = placed({0.2, 0.95, 0.1}, {0, 1, 0}, 0.5);
  sim::Separation separation;
  sim::update_separation({box, box, a_to_b}, 0, separation);
  std::vector<sim::Contact> contacts;
  sim::hull_contacts({box, box, a_to_b}, separation, 0, contacts);
  ASSERT_EQ(contacts.size(), 4);
  for (const sim::Contact& contact : contacts) {
    EXPECT_NEAR(contact.gap, -0.05, 1e-5);
    EXPECT_NEAR(contact.on_b.y(), 0.5, 1e-5);
    EXPECT_THAT(sim::from_bullet(contact.normal), IsNear(Vec3(0, 1, 0), 1e-4));
  }
}

}  // namespace
}  // namespace vatbake::test
