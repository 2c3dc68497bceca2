#include "sim/fracture/hulls/bodies.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/names.h"
#include "sim/core/parallel.h"
#include "sim/fracture/hulls/decompose.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

// Of the median piece's size.
constexpr double least_thickness = 0.02;  // thinner hulls slip through others
constexpr double usual_tolerance = 0.06;

double median_size(std::span<const Part> pieces) {
  std::vector<double> sizes;
  for (const Part& piece : pieces) sizes.push_back(bounds_of(piece.mesh.positions).size().length());
  std::erase(sizes, 0.0);
  return sizes.empty() ? longest_side(bounds_of(pieces)) : median(sizes);
}

/// Only a closed surface has the same volume and centre from wherever they are measured. Unlike a
/// count of open edges, this test forgives T-junctions and hairline cracks.
bool encloses_a_volume(const Mesh& mesh, const MassProperties& mass) {
  const Box3 box = bounds_of(mesh.positions);
  const MassProperties other = mass_properties(mesh, box.max + box.size() * Vec3(0.3, 0.5, 0.7));
  return std::abs(other.volume - mass.volume) < 0.01 * std::abs(mass.volume) &&
         (other.center - mass.center).length() < 0.01 * box.size().length();
}

MassProperties weigh(const Mesh& mesh, std::span<const Polytope> hulls) {
  MassProperties outer = mass_properties(hulls);
  MassProperties own = mass_properties(mesh, outer.center);
  if (!encloses_a_volume(mesh, own)) return outer;
  if (own.volume < 0) own = {-own.volume, own.center, -own.inertia};  // inside out
  const bool plausible = own.volume > 0.01 * outer.volume && own.inertia.determinant() > 0;
  return plausible ? own : outer;
}

}  // namespace

Settings settings_of(CollisionSettings& collision) {
  using namespace codec;
  return {
      {"collision.tolerance", collision.tolerance, or_auto(number(1e-5, far, metres)),
       "How far the convex hulls that collide for a concave piece may stand off from it; by "
       "default 6% of the median piece's size. Less is closer, and slower."},
      {"collision.max_hulls", collision.max_hulls, whole<size_t>(1, 1024),
       "The most convex hulls that one piece may have. 1 makes every piece collide as if it were "
       "convex, which is quickest."},
  };
}

std::vector<Body> make_bodies(std::span<const Part> pieces, const CollisionSettings& settings,
                              Notes& notes) {
  const double size = median_size(pieces);
  const double tolerance = settings.tolerance.value_or(usual_tolerance * size);
  std::vector<Body> bodies(pieces.size());
  std::vector<double> errors(pieces.size());
  parallel_for(pieces.size(), 1, [&](size_t i) {
    const Mesh& mesh = pieces[i].mesh;
    auto [hulls, error] = decompose(mesh, tolerance, settings.max_hulls, least_thickness * size);
    bodies[i] = {weigh(mesh, hulls), std::move(hulls)};
    errors[i] = error;
  });
  std::erase_if(errors, [&](double error) { return error <= tolerance; });
  if (!errors.empty()) {
    notes.info(
        "coarse_collision",
        fmt::format("The hulls of {} are off by up to {:.3g} m, past the tolerance of {:.3g} "
                    "m. If debris lands on air, raise collision.max_hulls.",
                    counted(errors.size(), "piece"), std::ranges::max(errors), tolerance),
        errors.size());
  }
  return bodies;
}

}  // namespace vatbake::sim
