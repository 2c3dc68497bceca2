#include "bake/fracture/fracture.h"

#include "bake/job/budget_settings.h"
#include "bake/job/ownership.h"
#include "io/gltf/writer.h"
#include "sim/core/parallel.h"

namespace vatbake::bake {

Settings settings_of(FractureJob& job) {
  return joined({job_settings(job, "The .glb file to write."), settings_of(job.pieces),
                 mesh_budget_settings(job.budget)});
}

FractureReport run_fracture(FractureJob job, Context& context) {
  check_paths(job);
  if (io::extension_of(job.output) != ".glb")
    throw Error(Fault::usage, "{}: the output's name must end in .glb.", job.output.string());
  if (!job.pieces.split) job.pieces.count = job.pieces.count.value_or(usual_piece_count);

  auto source = select_source(read_input(job, context), job, {}, context);
  const auto image = run_stage(context, "read inside image", read_inside_image,
                               job.pieces.count ? job.pieces.inside.image : std::nullopt);
  check_ours(job.output, context.inputs.paths());

  FractureReport report{.source_triangles = triangle_count(source->parts)};
  Pieces pieces = run_job(job, context, [&] {
    return run_stage(context, "dress", dress,
                     make_pieces(std::move(source), job, job.pieces, context), job.pieces.inside,
                     image)
        .take();
  });
  report.pieces = pieces.parts.size();
  report.triangles = triangle_count(pieces.parts);
  for (const Part& piece : pieces.parts) report.vertices += piece.mesh.positions.size();

  const std::array files{io::OutputFile{
      job.output, io::encode_glb(model_of(std::move(pieces.parts), std::move(pieces.palette)))}};
  io::write_files(files, context.inputs.paths());
  enforce_budget(job.budget, {report.pieces, report.triangles}, job.output);
  return report;
}

}  // namespace vatbake::bake
