#include "sim/rigid/structure.h"

#include <Imath/ImathMatrixAlgo.h>

#include <set>

#include "sim/scene/box_tree.h"
#include "sim/scene/parallel.h"
#include "sim/scene/random.h"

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

std::vector<std::vector<uint32_t>> chunks_of(std::span<const Body> bodies,
                                             const Neighbours& neighbours,
                                             std::vector<bool> is_loose, size_t size,
                                             uint64_t seed) {
  std::set<std::pair<uint64_t, uint32_t>> shuffled;
  for (uint32_t i = 0; i < bodies.size(); ++i) shuffled.emplace(Random(seed, i).bits(), i);
  std::vector<std::vector<uint32_t>> chunks;
  for (const auto& [order, first] : shuffled) {
    std::vector<uint32_t> members;
    for (std::set<std::pair<double, uint32_t>> nearest{{0, first}};
         !nearest.empty() && members.size() < size;) {
      const uint32_t piece = nearest.extract(nearest.begin()).value().second;
      if (is_loose[piece]) continue;
      is_loose[members.emplace_back(piece)] = true;
      for (const uint32_t other : neighbours[piece])
        nearest.emplace((bodies[other].mass.center - bodies[first].mass.center).length2(), other);
    }
    if (members.size() > 1) chunks.push_back(std::move(members));
  }
  return chunks;
}

Body joined_body(std::span<const Body> bodies, std::span<const uint32_t> members) {
  Body whole;
  MassProperties& mass = whole.mass;
  for (const uint32_t i : members) {
    mass.volume += bodies[i].mass.volume;
    mass.center = mix(mass.center, bodies[i].mass.center, bodies[i].mass.volume / mass.volume);
    whole.hulls.insert(whole.hulls.end(), bodies[i].hulls.begin(), bodies[i].hulls.end());
  }
  for (const uint32_t i : members) {
    const Vec3 arm = bodies[i].mass.center - mass.center;
    mass.inertia +=
        bodies[i].mass.inertia +
        (Mat3() * arm.length2() - Imath::outerProduct(arm, arm)) * bodies[i].mass.volume;
  }
  return whole;
}

}  // namespace vatbake::sim
