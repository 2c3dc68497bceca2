#include "bake/verify/ending.h"

#include <fmt/core.h>

#include "sim/core/disjoint_sets.h"
#include "sim/core/names.h"
#include "sim/geometry/triangle_tree.h"

namespace vatbake::bake {
namespace {

constexpr double contact_gap = 0.05;  // of the larger one's size
constexpr double unseen_gap = 1e-3;   // of the model's size

double gap_allowed(const Slabs& slabs) {
  return contact_gap * slabs.box().size().length();
}

std::vector<size_t> unsupported_in(const Bake& bake, size_t frame) {
  const sim::Backdrop& backdrop = bake.manifest.backdrop;
  const std::vector<Slabs> slabs = slabs_in(bake, frame);
  const double ground = backdrop.ground_level.value();
  const size_t anchor = slabs.size();
  DisjointSets touching(anchor + 1);
  std::vector<std::pair<double, size_t>> along_x;
  for (size_t i = 0; i < slabs.size(); ++i) {
    if (slabs[i].is_empty()) continue;
    const double gap = gap_allowed(slabs[i]);
    const Box3 reach = grown(slabs[i].box(), gap);
    along_x.emplace_back(reach.min.x, i);
    if (is_at_rest(bake, i, frame) || slabs[i].low[1] < ground + 3 * gap ||
        std::ranges::any_of(backdrop.colliders,
                            [&](const Box3& box) { return box.intersects(reach); }))
      touching.join(i, anchor);
  }
  std::ranges::sort(along_x);
  for (size_t k = 0; k < along_x.size(); ++k) {
    const size_t a = along_x[k].second;
    const double gap = gap_allowed(slabs[a]);
    for (size_t n = k + 1; n < along_x.size() && along_x[n].first < slabs[a].high[0] + gap; ++n) {
      const size_t b = along_x[n].second;
      if (touching.find(a) != touching.find(b) &&
          gap_between(slabs[a], slabs[b]) < std::max(gap, gap_allowed(slabs[b])))
        touching.join(a, b);
    }
  }
  std::vector<size_t> hanging;
  for (size_t i = 0; i < slabs.size(); ++i) {
    if (!slabs[i].is_empty() && touching.find(i) != touching.find(anchor)) hanging.push_back(i);
  }
  return hanging;
}

}  // namespace

Check check_support(const Bake& bake) {
  const Manifest& manifest = bake.manifest;
  for (const ClipRange& clip : clips_of(manifest)) {
    std::vector<std::string> names;
    for (const size_t piece : unsupported_in(bake, clip.first + clip.frames - 1))
      names.push_back(manifest.piece_names.empty() ? std::to_string(piece)
                                                   : manifest.piece_names[piece]);
    if (names.empty()) continue;
    return {"support", Status::warning,
            fmt::format("\"{}\" ends with {} in the air: {}; bake with --debris settle, or with "
                        "more frames",
                        clip.name, counted(names.size(), "piece"), some_of(names))};
  }
  return {"support", Status::ok, "no piece in sight ends in the air"};
}

Check check_rubble(const Bake& bake) {
  const Mesh heap = posed_mesh(bake, static_cast<double>(bake.manifest.layout.frames - 1));
  const TriangleTree tree(triangles_of(heap));
  double worst = 0;
  for (const Vec3& position : bake.rubble.mesh.positions)
    worst = std::max(worst, tree.nearest(position).distance);
  return judged(
      "rubble",
      worst > unseen_gap * longest_side(bounds_of(bake.mesh.positions))
          ? fmt::format("it is up to {:.3g} m from the last frame, so the swap would show", worst)
          : "",
      fmt::format("{} and {}, where the last frame has them",
                  counted(bake.rubble.mesh.triangles.size(), "triangle"),
                  counted(bake.rubble.hulls.size(), "hull")));
}

}  // namespace vatbake::bake
