// Stresses and breaks, against beam theory and the classic results for masonry.
#include "sim/collapse/collapse.h"
#include "sim/fracture/hulls/bodies.h"
#include "sim/structure/bonds.h"
#include "tests/support/scenes.h"

namespace vatbake::test {
namespace {

using samples::box;

struct Built {
  std::vector<Part> parts;
  Notes notes;
  std::vector<Body> bodies = sim::make_bodies(parts, {}, notes);
  std::vector<Bond> bonds = sim::find_bonds(parts);

  [[nodiscard]] sim::Outcome simulated(sim::CollapseSettings settings) {
    settings.force<sim::SweepSettings>().direction = sim::SweepDirection::none;
    settings.force<sim::StructureSettings>().is_on = true;
    settings.floor.kind = sim::FloorKind::ground;
    settings.physics.gravity_scale = 1;
    const sim::Building building{
        bodies, names_of(parts), std::vector<sim::Substance>(parts.size()), bounds_of(parts), {},
        bonds};
    return simulate(building, settings, {}, notes, no_progress);
  }
};

// A beam of length L and depth h under its own weight has a root stress of 3 ρ g L² / h.
TEST(StructureTheory, ACantileversRootStressIsThatOfBeamTheory) {
  constexpr int along = 16;
  constexpr double length = 4;
  constexpr double depth = 0.4;
  for (const int layers : {1, 4}) {
    std::vector<Part> parts{{"wall", box({-1, 0, 0}, {0, 3, 0.3})}};
    for (int i = 0; i < along * layers; ++i) {
      const int column = i / layers;
      const Vec3 low(length * column / along, 2 + depth * (i % layers) / layers, 0);
      parts.push_back({"beam", box(low, low + Vec3(length / along, depth / layers, 0.3))});
    }
    const Built built{parts};
    sim::StructureInput input{built.bodies,
                              std::vector(parts.size(), 1.0),
                              std::vector(parts.size(), MadeOf::stone),
                              std::vector(parts.size(), sim::Role::bears),
                              {},
                              earth_gravity};
    input.roles[0] = sim::Role::is_pinned;
    input.bonds = with_supports(built.bonds, built.bodies, input.roles, 0, 1e-3);
    sim::Structure structure(input, {});
    double worst = 0;
    for (const sim::Stress& stress :
         structure.stresses(0, std::vector<sim::Wrench>(parts.size()), Vec3(0)))
      worst = std::max(worst, stress.tension);
    const double expected = 3 * earth_gravity * length * length / depth;
    EXPECT_NEAR(worst, expected, 0.05 * expected) << layers;
  }
}

/// The height of the lowest joint that is open in the first frame in which any is.
std::optional<double> first_break(const Motion& motion, size_t first_piece) {
  for (size_t frame = 0; frame < motion.frames; ++frame) {
    for (size_t i = first_piece + 1; i < motion.pivots.size(); ++i) {
      if (angle_between(motion.at(i, frame).rotation, motion.at(i - 1, frame).rotation) >
          0.2 * degree)
        return (motion.pivots[i].y + motion.pivots[i - 1].y) / 2;
    }
  }
  return std::nullopt;
}

// The bending moment in a rod that falls about its base goes as r (H − r)², which peaks at H / 3.
TEST(StructureTheory, AFallingChimneyFirstBreaksAboutAThirdOfTheWayUp) {
  constexpr int courses = 30;
  constexpr double width = 1;
  std::vector<Part> parts;
  for (int i = 0; i < courses; ++i)
    parts.push_back({"course", box({0, 1.0 * i, 0}, {width, i + 1.0, width})});
  for (const double strength : {2, 3, 6, 12}) {
    sim::CollapseSettings settings{.frames = 150};
    settings.force<sim::StructureSettings>().strength.weights = strength;
    // The lowest course is the base that it turns about.
    settings.force<sim::FellingSettings>() = {.toward = 0, .height = 1};
    const Motion motion = Built{parts}.simulated(settings).motion;
    // The course that it stands on may be crushed off at its edge, which only moves the hinge.
    const std::optional<double> height = first_break(motion, 2);
    ASSERT_TRUE(height);
    EXPECT_GE(*height - 1, (courses - 1) / 4.0) << strength;
    EXPECT_LE(*height - 1, (courses - 1) / 2.0) << strength;
  }
}

std::vector<Part> semicircular_arch(double thickness) {
  constexpr int stones = 21;
  std::vector<Part> parts;
  for (int i = 0; i < stones; ++i) {
    const auto face = [&](double z) {
      const auto at = [&](int joint, double side) {
        const double radius = 1 + side * thickness / 2;
        return Vec3(radius * std::cos(pi * joint / stones), radius * std::sin(pi * joint / stones),
                    z) *
               5;
      };
      return std::vector{at(i, -1), at(i, 1), at(i + 1, 1), at(i + 1, -1)};
    };
    parts.push_back({"stone", samples::loft({face(0), face(0.3)}, 0)});
  }
  return parts;
}

// With no tension, the thinnest that stands is 0.107 of its radius (Milankovitch, 1907).
TEST(StructureTheory, ADryArchStandsOnlyIfItIsThickEnough) {
  sim::CollapseSettings settings{.frames = 150};
  settings.force<sim::StructureSettings>().strength.tension = 0;
  const auto keystone_drop = [&](double thickness) {
    return -Built{semicircular_arch(thickness)}
                .simulated(settings)
                .motion.at(10, settings.frames - 1)
                .offset.y;
  };
  EXPECT_LT(keystone_drop(0.15), 0.05);
  EXPECT_GT(keystone_drop(0.08), 3);
}

}  // namespace
}  // namespace vatbake::test
