// The commands that write textures, and report alike.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bake/cloth/cloth.h"
#include "bake/collapse/collapse.h"
#include "bake/format/cloth.h"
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

std::string cloth_table(std::span<const sim::ClothReport> clips) {
  size_t width = 4;
  for (const sim::ClothReport& clip : clips) width = std::max(width, clip.clip.size());
  std::string text = fmt::format("{:<{}}  stretch  penetration  substeps{}\n", "clip", width,
                                 clips[0].fit_error ? "  bones' error" : "");
  for (const sim::ClothReport& clip : clips) {
    text += fmt::format("{:<{}}  {:>6.2f}%  {:>8.1f} mm  {:>8}{}\n", clip.clip, width,
                        100 * clip.stretch, 1000 * clip.penetration, clip.substeps,
                        clip.fit_error ? fmt::format("  {:>9.1f} mm", 1000 * *clip.fit_error) : "");
  }
  return text;
}

void report(const bake::ClothResult& baked, Run& run) {
  if (baked.textures) {
    report(*baked.textures, run);
  } else {
    run.json.update({{"manifest", baked.files.back().string()},
                     {"bones", baked.bones},
                     {"files", baked.files}});
    run.product = baked.files[0];
    run.text = fmt::format("Baked {} on {}.\n{}\n", counted(baked.clips.size(), "clip"),
                           counted(baked.bones, "new bone"), baked.files[0].string());
  }
  run.json.update(
      {{"simulated_vertices", baked.simulated_vertices}, {"cloth", bake::cloth_json(baked.clips)}});
  run.text = cloth_table(baked.clips) + run.text;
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

Command cloth_command() {
  auto job = std::make_shared<bake::ClothJob>();
  return {"cloth",
          "Simulate a flag, a cape or a skirt, and bake it into textures or bones",
          settings_of(*job),
          [job](Run& run) { report(bake::run_cloth(*job, run.context), run); },
          "out",
          bake::cloth_reference};
}

}  // namespace vatbake::cli
