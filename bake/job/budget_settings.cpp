#include "bake/job/budget_settings.h"

#include "bake/job/job.h"

namespace vatbake::bake {
namespace {

Codec<std::optional<double>> most_count() {
  return codec::or_none(codec::whole<double>(1, 1'000'000'000));
}

}  // namespace

Settings mesh_budget_settings(Budget& budget) {
  return {
      Setting("budget.pieces", budget.pieces, most_count(),
              "A bake with more pieces than this fails. Bones and vertices count as pieces.")
          .unrecorded(),
      Setting("budget.triangles", budget.triangles, most_count(),
              "A bake with more triangles than this fails.")
          .unrecorded(),
  };
}

Settings budget_settings(Budget& budget) {
  using namespace codec;
  const Settings of_textures{
      Setting("budget.texture_bytes", budget.texture_bytes, or_none(byte_size(1, "bytes")),
              "A bake fails if its animation textures take more than this on the GPU.")
          .unrecorded(),
      Setting("budget.file_bytes", budget.file_bytes, or_none(byte_size(1, "bytes")),
              "A bake fails if its files, without the kits, take more than this together.")
          .unrecorded(),
      Setting("budget.frames", budget.frames, most_count(),
              "A bake with more frames than this fails.")
          .unrecorded(),
      Setting("budget.half_error", budget.half_error, or_none(number(0, far, metres)),
              "A bake fails if half-precision textures would move a vertex further than this.")
          .unrecorded(),
  };
  return joined({mesh_budget_settings(budget), of_textures});
}

}  // namespace vatbake::bake
