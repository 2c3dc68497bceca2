#include "sim/fracture/shell/form.h"

#include <Imath/ImathMatrixAlgo.h>

#include "sim/core/assert.h"

namespace vatbake::sim {

Form form_of(const Shell& shell) {
  VATBAKE_ASSERT(!shell.facets.empty());
  Mat3 facing(0.0);
  for (const Facet& facet : shell.facets) {
    const Vec3 area = shell.area_of(facet);
    facing += Imath::outerProduct(area, area.normalized());
  }
  const Mat3 turn = principal_axes(facing).toMatrix33();
  Form form{{row_of(turn, 0), row_of(turn, 1), row_of(turn, 2)}};
  const auto facing_along = [&](const Vec3& axis) { return axis.dot(axis * facing); };
  std::stable_sort(form.axes.begin(), form.axes.end(),
                   [&](const Vec3& a, const Vec3& b) { return facing_along(a) < facing_along(b); });
  for (int i = 0; i < 3; ++i) {
    const Vec3& axis = form.axes[static_cast<size_t>(i)];
    const double high = reach_along(shell.points, axis);
    const double low = -reach_along(shell.points, -axis);
    form.size[i] = high - low;
    form.center += axis * ((low + high) / 2);
    form.facing[i] = facing_along(axis);
  }
  return form;
}

}  // namespace vatbake::sim
