#include "sim/fracture/proxy.h"

#include <algorithm>

#include "sim/fracture/hull.h"
#include "sim/scene/parallel.h"

namespace vatbake::sim {
namespace {

constexpr double least_thickness = 0.02;  // of the median piece's size; thinner ones slip through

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

std::vector<Body> make_bodies(std::span<const Part> pieces) {
  const double thickness = least_thickness * median_size(pieces);
  std::vector<Body> bodies(pieces.size());
  parallel_for(pieces.size(), 8, [&](size_t i) {
    const Mesh& mesh = pieces[i].mesh;
    bodies[i].hulls = {convex_hull(distinct(mesh.positions), thickness)};
    bodies[i].mass = weigh(mesh, bodies[i].hulls);
  });
  return bodies;
}

}  // namespace vatbake::sim
