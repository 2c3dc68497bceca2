// The two commands that write textures, and report alike.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bake/collapse/collapse.h"
#include "bake/pack/pack.h"
#include "cli/command.h"
#include "sim/core/names.h"

namespace vatbake::cli {
namespace {

void report(const bake::BakeReport& baked, Run& run) {
  const bake::Layout& layout = baked.manifest.layout;
  const bake::Texel size = layout.image_size(layout.frames);
  run.json.update({{"manifest", baked.files.back().string()},
                   {"mode", bake::mode_names.at(static_cast<size_t>(baked.manifest.mode))},
                   {"pieces", layout.pieces},
                   {"frames", layout.frames},
                   {"fps", baked.manifest.fps},
                   {"source_triangles", baked.source_triangles},
                   {"triangles", baked.triangles},
                   {"vertices", baked.vertices},
                   {"lod_triangles", baked.lod_triangles},
                   {"file_bytes", baked.file_bytes},
                   {"bounds", bake::json_of(baked.manifest.bounds)},
                   {"files", baked.files}});
  run.product = baked.files.back();
  run.text = fmt::format("Baked {} over {} frames: {}, {} x {} texels.\n{}\n",
                         bake::counted_columns(baked.manifest), layout.frames,
                         counted(baked.triangles, "triangle"), size.x, size.y,
                         baked.files.back().string());
}

}  // namespace

Command collapse_command() {
  auto job = std::make_shared<bake::CollapseJob>();
  return {"collapse",
          "Simulate a model's collapse, and bake it into a mesh and textures",
          settings_of(*job),
          [job](Run& run) { report(bake::run_collapse(*job, run.context), run); },
          "out",
          bake::collapse_reference};
}

Command pack_command() {
  auto job = std::make_shared<bake::PackJob>();
  return {"pack", "Pack existing animation into textures", settings_of(*job),
          [job](Run& run) { report(bake::run_pack(*job, run.context), run); }, "out"};
}

}  // namespace vatbake::cli
