#include <gtest/gtest.h>

#include "samples/samples.h"
#include "tests/support/cloth.h"
#include "tests/support/files.h"

namespace vatbake::test {
namespace {

/// A model's cloth in one of its clips, at 30 frames a second and with no setting changed.
struct Worn {
  const sim::Garment& garment;
  const Clip& clip;
  sim::ClothTake take;

  Worn(const sim::Garment& its_garment, const std::string& name, bool loops)
      : garment(its_garment), clip(*std::ranges::find(garment.model.clips, name, &Clip::name)) {
    const auto steps = static_cast<size_t>(std::lround(30 * duration_of(clip)));
    take = simulate_cloth(garment, {garment.sheet, garment.visible.mesh}, {},
                          {&clip, steps + (loops ? 0 : 1), 1.0 / 30, loops}, 1, [](double) {});
  }

  /// The skinned meshes as they are drawn, which the solver never sees.
  [[nodiscard]] TriangleTree skin_at(size_t frame) const {
    const Model& model = garment.model;
    const std::vector<Mat4> world = world_transforms(model, clip, static_cast<double>(frame) / 30);
    Mesh body;
    for (size_t node = 0; node < model.nodes.size(); ++node) {
      if (model.nodes[node].skin) append(body, deformed(model, node, world, {}));
    }
    return TriangleTree(triangles_of(body));
  }
};

/// The skin may be open, so a place that is behind it is judged by its winding number.
double depth_in_skin(const TriangleTree& skin, const Vec3& place) {
  const Hit nearest = skin.nearest(place);
  if (nearest.is_front && winding_of(skin.hits(place, slant)) <= 0) return 0;
  double angle = 0;
  for (const TrianglePoints& corners : skin.triangles()) {
    const Vec3 a = (corners[0] - place).normalized();
    const Vec3 b = (corners[1] - place).normalized();
    const Vec3 c = (corners[2] - place).normalized();
    angle += 2 * std::atan2(a.dot(b.cross(c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
  }
  return angle > 2 * pi ? nearest.distance : 0;
}

TEST(ClothOnBody, HandsThatAreModelledThroughASkirtDoNotLiftIt) {
  Notes notes;
  const sim::Garment garment = sim::make_garment(samples::skirt(), {}, notes);
  const Worn idle(garment, "idle", false);
  const std::vector<Vec3>& rest = garment.visible.mesh.positions;
  const double hem = bounds_of(rest).min.y;
  for (size_t i = 0; i < rest.size(); ++i)
    ASSERT_TRUE(rest[i].y > hem || idle.take.frames[0][i].y < hem) << i;
  EXPECT_LT(idle.take.report.penetration, 0.002);
}

TEST(ClothOnBody, IsPinnedWhereItIsTuckedUnderABelt) {
  ClothScene scene(upright_sheet(21, 21, {1, 1}), {sim::Pin::top});
  scene.parts.push_back({"belt", samples::box({-0.1, 1.82, -0.1}, {1.1, 1.99, 0.1})});
  const sim::ClothSheet sheet = scene.made().sheet;
  for (size_t i = 0; i < sheet.points.size(); ++i)
    EXPECT_EQ(sheet.is_pinned[i], sheet.points[i].y > 1.82);
  EXPECT_LT(scene.play(1).report.penetration, 0.002);
}

TEST(ClothOnBody, TheMagesCapeKeepsItsLengthAndStaysOutOfHim) {
  if (!corpus()) GTEST_SKIP() << "There is no corpus.";
  Notes notes;
  const sim::Garment garment = sim::make_garment(
      read_model(*corpus() / "characters/kaykit_Mage.glb", notes).model, {}, notes);
  const Mesh& cape = garment.visible.mesh;
  constexpr double height = 2.2;                                 // m, without his hat
  const double collar = bounds_of(cape.positions).max.y - 0.05;  // modelled inside him
  for (const std::string name :
       {"Running_A", "Jump_Full_Short", "Jump_Full_Long", "2H_Melee_Attack_Spin"}) {
    const Worn worn(garment, name, name == "Running_A");
    double stretch = 0;
    double depth = 0;
    for (size_t frame = 0; frame < worn.take.frames.size(); ++frame) {
      const std::vector<Vec3>& places = worn.take.frames[frame];
      stretch = std::max(stretch, edge_stretch(cape, places));
      const TriangleTree skin = worn.skin_at(frame);
      for (size_t i = 0; i < places.size(); ++i) {
        if (cape.positions[i].y < collar) depth = std::max(depth, depth_in_skin(skin, places[i]));
      }
    }
    RecordProperty(name, fmt::format("stretch {:.4f}, depth {:.4f} m", stretch, depth));
    EXPECT_LT(stretch, 0.02) << name;
    EXPECT_LT(depth, 0.01 * height) << name;
    EXPECT_LE(worn.take.report.seam.value_or(0), 1) << name;
  }
}

}  // namespace
}  // namespace vatbake::test
