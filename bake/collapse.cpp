#include "bake/collapse.h"

#include <nlohmann/json.hpp>

#include "bake/collapse_plan.h"
#include "bake/format/write.h"
#include "sim/scene/error.h"
#include "sim/scene/parallel.h"

namespace vatbake::bake {
namespace {

// Bytes. The sum is above the peak on each benchmark scene.
constexpr double at_least = 35e6;
constexpr double per_texel = 96;  // the motion, two textures and their files
constexpr double per_piece = 40'000;
constexpr double per_triangle = 900;

void check_fits(const CollapseJob& job, std::span<const Part> pieces) {
  const Layout layout = make_layout(pieces.size(), job.frames, job.pack.texture);
  const Texel size = job.pack.texture.power_of_two ? padded(layout.image_size(job.frames))
                                                   : layout.image_size(job.frames);
  check_memory(job, at_least + per_texel * static_cast<double>(size.x * size.y) +
                        per_piece * static_cast<double>(pieces.size()) +
                        per_triangle * static_cast<double>(triangle_count(pieces)));
}

Bake collapse(const CollapseJob& job, Source& source, Notes& notes, const Progress& progress) {
  source = make_pieces(std::move(source), job, job.pieces, notes, progress);
  check_fits(job, source.parts);
  const CollapsePlan plan = plan_collapse(job, source.parts, notes);
  const Motion motion = sim::simulate(plan.collapse, progress);
  check_ending(job, plan, motion, notes);
  return pack(std::move(source.parts), std::move(source.palette), motion, plan.stage, job.pack);
}

}  // namespace

BakeReport run_collapse(CollapseJob job, Notes& notes, const Progress& progress) {
  check_paths(job);
  settle(job.files, job.pack, notes);
  Source source = read_source(job, notes);
  Destination destination{job.output, job.files.name.value_or(default_name(job.input)), job.files,
                          source.files};
  check_destination(destination);
  const size_t source_triangles = triangle_count(source.parts);
  Bake bake;
  with_threads(job.threads, [&] {
    bake = blaming(job.input.string(), [&] { return collapse(job, source, notes, progress); });
  });
  destination.inputs = source.files;  // a fracture may have read an image
  BakeReport report = write_bake(bake, recorded_values(collapse_settings(job)), destination, notes);
  report.source_triangles = source_triangles;
  return report;
}

}  // namespace vatbake::bake
