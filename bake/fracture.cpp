#include "bake/fracture.h"

#include "bake/format/write.h"
#include "io/glb_writer.h"
#include "sim/scene/error.h"
#include "sim/scene/parallel.h"

namespace vatbake::bake {

Settings fracture_settings(FractureJob& job) {
  Settings budget = budget_settings(job.budget);
  budget.erase(budget.begin() + mesh_budgets, budget.end());
  return joined({job_settings(job, "The .glb file to write."), piece_settings(job.pieces), budget});
}

FractureReport run_fracture(FractureJob job, Notes& notes, const Progress& progress) {
  check_paths(job);
  if (io::extension_of(job.output) != ".glb")
    throw Error(Fault::usage, "{}: the output's name must end in .glb.", job.output.string());
  if (!job.pieces.split) job.pieces.count = job.pieces.count.value_or(usual_piece_count);
  Source source = read_source(job, notes);
  check_ours(job.output, source.files);

  FractureReport report{.source_triangles = triangle_count(source.parts)};
  with_threads(job.threads, [&] {
    source = blaming(job.input.string(), [&] {
      return make_pieces(std::move(source), job, job.pieces, notes, progress);
    });
  });
  report.pieces = source.parts.size();
  report.triangles = triangle_count(source.parts);
  for (const Part& piece : source.parts) report.vertices += piece.mesh.positions.size();
  const std::array files{io::OutputFile{
      job.output, io::encode_glb(model_of(std::move(source.parts), std::move(source.palette)))}};
  io::write_files(files, source.files);
  enforce_budget(job.budget, {report.pieces, report.triangles}, job.output);
  return report;
}

}  // namespace vatbake::bake
