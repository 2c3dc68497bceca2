#include "sim/rigid/piece_body.h"

#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {
namespace {

// An iterative solver cannot hold a boulder up on a crumb, or spin a needle about its length.
constexpr double least_mass = 0.01;    // of the median piece's
constexpr double least_moment = 0.02;  // of the piece's largest

Polytope with_clearance(const Polytope& hull, double clearance) {
  for (int attempt = 0; attempt < 4; ++attempt) {
    Polytope inner = shrunk(hull, std::ldexp(clearance, -2 * attempt));
    if (inner.faces.size() >= 4) return inner;
  }
  return hull;
}

}  // namespace

BodyPlan plan_of(const Body& body, double density, const Vec3& origin, double unit,
                 double typical_mass) {
  const Quat axes = principal_axes(body.mass.inertia);
  const Mat4 to_body = compose(body.mass.center, axes, Vec3(unit)).inverse();
  std::vector<Hull> hulls;
  for (const Polytope& hull : body.hulls)
    hulls.push_back(make_hull(with_clearance(hull, tolerance::clearance * unit), to_body));

  const double mass = std::max(density * body.mass.volume / typical_mass, least_mass);
  const Mat3 moments = axes.toMatrix33() * body.mass.inertia * axes.toMatrix33().transposed();
  btVector3 inertia = to_bullet(Vec3(moments[0][0], moments[1][1], moments[2][2]) *
                                (mass / body.mass.volume / (unit * unit)));
  inertia.setMax(to_bullet(Vec3(least_moment * inertia[inertia.maxAxis()])));

  auto shape = std::make_unique<PieceShape>(std::move(hulls));
  const float radius = shape->radius;
  return {std::move(shape), static_cast<float>(mass), inertia, radius,
          btTransform(to_bullet(axes), to_bullet((body.mass.center - origin) / unit))};
}

}  // namespace vatbake::sim
