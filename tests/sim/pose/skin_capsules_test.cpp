#include "sim/pose/skin_capsules.h"

#include "samples/samples.h"
#include "samples/shapes.h"
#include "sim/geometry/distance.h"
#include "tests/support/rigs.h"

namespace vatbake::test {
namespace {

/// How far a point of the model's space is outside the nearest capsule.
double outside_by(std::span<const sim::SkinCapsule> capsules, const sim::Rig& rig,
                  const Vec3& point) {
  double least = 1e9;
  for (const auto& [bone, from, to, radius] : capsules) {
    const Transform& at = rig.rest_world[bone];
    least =
        std::min(least, (nearest_on_segment(at(from), at(to), point) - point).length() - radius);
  }
  return least;
}

Model skinned_to_one_bone(Mesh mesh) {
  samples::Figure figure(plain_palette().materials);
  figure.bone("base", "", Vec3(0));
  figure.bone("other", "base", {0, 1, 0});
  figure.attach("base", std::move(mesh));
  return std::move(figure).finish("skin");
}

TEST(SkinCapsules, ACapsuleIsFoundAgain) {
  const sim::Collider given{.kind = sim::ShapeKind::capsule,
                            .position = {0.1, 0, 0.2},
                            .end = {{0.5, 0.6, 0.1}},
                            .radius = 0.12};
  const Model model = skinned_to_one_bone(surface_of(given, 1));
  const std::vector<sim::SkinCapsule> found = fit_capsules(sim::rig_of(model));
  ASSERT_EQ(found.size(), 1);
  EXPECT_NEAR(found[0].radius, 0.12, 0.004);
  const bool is_reversed = found[0].from.y > found[0].to.y;
  EXPECT_THAT(is_reversed ? found[0].to : found[0].from, IsNear(given.position, 0.01));
  EXPECT_THAT(is_reversed ? found[0].from : found[0].to, IsNear(*given.end, 0.01));
}

TEST(SkinCapsules, ASlabGetsSeveralThinOnesAndALeftOutMeshNone) {
  const Model model = skinned_to_one_bone(samples::box({-0.3, 0, -0.06}, {0.3, 1, 0.06}));
  const sim::Rig rig = sim::rig_of(model);
  const std::vector<sim::SkinCapsule> found = fit_capsules(rig);
  EXPECT_GT(found.size(), 2);
  EXPECT_GT(outside_by(found, rig, {0, 0.5, 0.12}), 0);
  EXPECT_LT(outside_by(found, rig, {0.25, 0.5, 0}), 0);
  EXPECT_TRUE(fit_capsules(rig, {.left_out = {2}}).empty());
}

TEST(SkinCapsules, TheyHoldAPersonWithinAHundredthOfItsHeight) {
  const Model model = samples::acrobat();
  const sim::Rig rig = sim::rig_of(model);
  const std::vector<sim::SkinCapsule> found = fit_capsules(rig);
  for (const TrianglePoints& corners : triangles_of(parts_of(model).at(0).mesh))
    ASSERT_LT(outside_by(found, rig, center_of(corners)), 0.018) << center_of(corners);
  EXPECT_GT(outside_by(found, rig, {0, 0.3, 0}), 0.01);  // between the shins
}

}  // namespace
}  // namespace vatbake::test
