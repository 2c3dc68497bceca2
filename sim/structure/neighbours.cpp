#include "sim/structure/neighbours.h"

#include <Imath/ImathMatrixAlgo.h>

#include "sim/core/assert.h"
#include "sim/core/parallel.h"
#include "sim/geometry/box_tree.h"

namespace vatbake::sim {
namespace {

bool lies_beyond(const Polytope& a, const Polytope& b, double gap) {
  return std::ranges::any_of(a.faces, [&](const Polytope::Face& face) {
    return -reach_along(b.vertices, -face.plane.normal) - face.plane.offset > gap;
  });
}

bool touch(const Body& a, const Body& b, double gap) {
  return std::ranges::any_of(a.hulls, [&](const Polytope& own) {
    return std::ranges::any_of(b.hulls, [&](const Polytope& other) {
      return !lies_beyond(own, other, gap) && !lies_beyond(other, own, gap);
    });
  });
}

}  // namespace

Neighbours neighbours_of(std::span<const Body> bodies, double gap) {
  std::vector<Box3> boxes;
  for (const Body& body : bodies) boxes.push_back(grown(bounds_of(body), gap / 2));
  const BoxTree tree(boxes);
  Neighbours neighbours(bodies.size());
  parallel_for(bodies.size(), 16, [&](size_t i) {
    tree.search(boxes[i], [&](uint32_t j) {
      if (j != i && boxes[i].intersects(boxes[j]) && touch(bodies[i], bodies[j], gap))
        neighbours[i].push_back(j);
    });
  });
  return neighbours;
}

std::vector<bool> supported(const Neighbours& neighbours, const std::vector<bool>& is_anchor,
                            const std::vector<bool>& is_held) {
  VATBAKE_ASSERT(is_anchor.size() == neighbours.size() && is_held.size() == neighbours.size());
  std::vector<bool> is_reached(neighbours.size());
  std::vector<uint32_t> waiting;
  const auto reach = [&](uint32_t piece) {
    if (!is_held[piece] || is_reached[piece]) return;
    is_reached[piece] = true;
    waiting.push_back(piece);
  };
  for (uint32_t i = 0; i < neighbours.size(); ++i) {
    if (is_anchor[i]) reach(i);
  }
  while (!waiting.empty()) {
    const uint32_t piece = waiting.back();
    waiting.pop_back();
    for (const uint32_t other : neighbours[piece]) reach(other);
  }
  return is_reached;
}

}  // namespace vatbake::sim
