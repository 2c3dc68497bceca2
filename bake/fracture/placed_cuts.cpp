#include "bake/fracture/placed_cuts.h"

#include "sim/core/limits.h"

namespace vatbake::bake {
namespace {

constexpr Limit cutter_limit{20'000, "triangles in a cut's mesh", "Reduce that mesh"};

}  // namespace

Settings settings_of(CutSettings& cut) {
  using namespace codec;
  return {
      {"position", cut.position, vec3(-far, far, metres),
       "Any point on the plane that cuts. With a mesh, how far to move the mesh."},
      {"normal", cut.normal, direction(), "The way that the plane faces. The default cuts level."},
      Setting("mesh", cut.mesh, or_none(path()),
              "A model that cuts in place of the plane: a closed shape, which is cut out, or a "
              "sheet that goes right through.")
          .unrecorded(),
  };
}

std::vector<sim::PlacedCut> read_cuts(const std::vector<CutSettings>& cuts,
                                      const ImportSettings& import, io::Inputs& inputs,
                                      Notes& notes) {
  std::vector<sim::PlacedCut> placed;
  for (const auto& [position, normal, path] : cuts) {
    placed.push_back({{normal.normalized(), normal.normalized().dot(position)}});
    if (!path) continue;
    Mesh whole;
    for (Part& part : parts_of(io::read_model(*path, import.read, inputs, notes).model))
      append(whole, std::move(part.mesh));
    blaming(path->string(), [&] {
      enforce(cutter_limit, whole.triangles.size());
      if (whole.triangles.empty())
        throw Error(Fault::input, "has no triangles to cut with. Export it with its meshes.");
    });
    placed.back().surface = triangles_of(transformed(std::move(whole), compose(position)));
  }
  return placed;
}

}  // namespace vatbake::bake
