// A wooden gate with iron straps, between two brick piers that have stone caps and a bush beside
// them.
#include "samples/samples.h"
#include "samples/shapes.h"

namespace vatbake::samples {
namespace {

enum GateMaterial : uint32_t { oak, pale_oak, strap_iron, pier_brick, cap_stone, leaves };

Mesh gate_leaf() {
  Mesh mesh;
  for (int i = 0; i < 8; ++i) {
    const double x = -1.2 + 0.3 * i;
    const double top = 1.9 + 0.35 * std::sin(pi * (i + 0.5) / 8);
    append(mesh,
           box({x + 0.006, 0.08, -0.03}, {x + 0.294, top, 0.03}, i % 3 == 1 ? pale_oak : oak));
  }
  for (const double y : {0.4, 1.5})
    append(mesh, box({-1.2, y, -0.11}, {1.2, y + 0.16, -0.03}, oak));
  return mesh;
}

Mesh bush() {
  std::vector<std::vector<Vec3>> rings;
  for (int i = 1; i < 6; ++i)
    rings.push_back(ring(0.55 * std::sin(pi * i / 6), 0.75 - 0.5 * std::cos(pi * i / 6), 7));
  Mesh mesh = loft(rings, leaves);
  append(mesh, loft({ring(0.06, 0, 5), ring(0.04, 0.8, 5)}, oak));
  return transformed(mesh, compose({2.55, 0, 0.2}));
}

}  // namespace

Model gate() {
  Mesh straps;
  for (const double y : {0.44, 1.54})
    append(straps, box({-1.2, y, 0.03}, {0.5, y + 0.08, 0.045}, strap_iron));
  Mesh piers;
  for (const double x : {-1.55, 1.55}) {
    append(piers, box({x - 0.35, 0, -0.35}, {x + 0.35, 2.2, 0.35}, pier_brick));
    append(piers, box({x - 0.42, 2.2, -0.42}, {x + 0.42, 2.36, 0.42}, cap_stone));
  }
  return model_of({{"gate", gate_leaf()}, {"straps", straps}, {"piers", piers}, {"bush", bush()}},
                  {{{"oak", {0.26, 0.13, 0.05, 1}},
                    {"pale_oak", {0.34, 0.19, 0.08, 1}},
                    {"iron", {0.05, 0.05, 0.06, 1}},
                    {"brick", {0.42, 0.13, 0.07, 1}},
                    {"stone", {0.45, 0.43, 0.38, 1}},
                    {"leaves", {0.09, 0.24, 0.05, 1}}}});
}

}  // namespace vatbake::samples
