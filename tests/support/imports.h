// A fixture for tests that read a model and look at where its vertices go.
#pragma once

#include "sim/scene/deform.h"
#include "tests/support/baked.h"
#include "tests/support/scenes.h"
#include "tests/support/system.h"

namespace vatbake::test {

struct Importing : Baking {
  Notes notes;

  Importing() { copy_folder(source_file("tests/fixtures/import"), scratch / ""); }

  /// One of tests/fixtures/import, or a file that the test wrote.
  Model read(const io::Path& name) { return read_model(scratch / name, notes).model; }
};

/// All its meshes as one, at that time of its last clip.
inline Mesh posed_at(const Model& model, double time) {
  const Clip clip = model.clips.empty() ? Clip() : model.clips.back();
  const std::vector<Mat4> world = world_transforms(model, clip, time);
  Mesh whole;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    if (model.nodes[i].mesh)
      append(whole, deformed(model, i, world, morph_weights(model, clip, i, time)));
  }
  return whole;
}

inline Box3 box_at(const Model& model, double time) {
  return bounds_of(posed_at(model, time).positions);
}

inline const Material& first_material(const Model& model) {
  return model.palette.materials.at(model.meshes.at(0).triangles.at(0).material);
}

/// The furthest that a vertex of either is from every vertex of the other.
inline double gap_between(std::span<const Vec3> a, std::span<const Vec3> b) {
  double worst = 0;
  for (const auto& [from, others] : {std::pair(a, b), std::pair(b, a)}) {
    std::vector to(others.begin(), others.end());
    std::sort(to.begin(), to.end(), [](const Vec3& p, const Vec3& q) { return p.x < q.x; });
    for (const Vec3& point : from) {
      // Any vertex within the worst gap so far ends the search, so it starts where those would be.
      const auto start = static_cast<size_t>(
          std::ranges::lower_bound(to, point.x - std::sqrt(worst), {}, &Vec3::x) - to.begin());
      double nearest = HUGE_VAL;
      for (size_t i = 0; i < to.size() && nearest > worst; ++i)
        nearest = std::min(nearest, (point - to[(start + i) % to.size()]).length2());
      worst = std::max(worst, nearest);
    }
  }
  return std::sqrt(worst);
}

}  // namespace vatbake::test
