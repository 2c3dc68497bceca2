#include "bake/fracture/fracture.h"

#include "bake/job/budget_settings.h"
#include "bake/job/ownership.h"
#include "io/gltf/writer.h"
#include "sim/structure/bonds.h"

namespace vatbake::bake {
namespace {

FractureReport fracture_model(FractureJob job, Context& context) {
  check_paths(job);
  if (io::extension_of(job.output) != ".glb")
    throw Error(Fault::usage, "{}: the output's name must end in .glb.", job.output.string());

  PieceInput input = read_piece_input(select_source(read_input(job, context), job, {}, context),
                                      job, job.pieces, false, context);
  check_ours(job.output, context.inputs.paths());

  FractureReport report{.source_triangles = triangle_count(input.source->parts)};
  Dressed pieces = blaming_input(job, [&] {
    auto plain = make_pieces(input, job, job.pieces, context);
    report.made_of = plain->made_of;
    report.names = names_of(plain->parts);
    if (job.lists_bonds) report.bonds = sim::find_bonds(plain->parts);
    return run_stage(context, "dress", dress, std::move(plain), job.pieces.dress,
                     input.inside_image, job.seed)
        .take();
  });
  report.pieces = pieces.parts.size();
  report.triangles = triangle_count(pieces.parts);
  for (const Part& piece : pieces.parts) report.vertices += piece.mesh.positions.size();

  const std::array files{io::OutputFile{
      job.output, io::encode_glb(model_of(std::move(pieces.parts), std::move(pieces.palette)))}};
  if (context.rehearsal != nullptr) {
    context.rehearsal->files = {files[0]};
    return report;
  }
  io::write_files(files, context.inputs.paths());
  enforce_budget(job.budget, {report.pieces, report.triangles}, job.output);
  return report;
}

}  // namespace

Settings settings_of(FractureJob& job) {
  return joined({job_settings(job, "The .glb file to write."), settings_of(job.pieces),
                 mesh_budget_settings(job.budget)});
}

FractureReport run_fracture(FractureJob job, Context& context) {
  return run_job(fracture_model, std::move(job), context);
}

}  // namespace vatbake::bake
