#include "bake/fracture/fracture.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/command.h"

namespace vatbake::cli {

Command fracture_command() {
  auto job = std::make_shared<bake::FractureJob>();
  return {"fracture", "Close a model and cut it into pieces, one node each", settings_of(*job),
          [job](Run& run) {
            const bake::FractureReport cut = bake::run_fracture(*job, run.context);
            run.json.update({{"pieces", cut.pieces},
                             {"source_triangles", cut.source_triangles},
                             {"triangles", cut.triangles},
                             {"vertices", cut.vertices},
                             {"files", std::vector{job->output.string()}}});
            run.product = job->output;
            run.text = job->output.string() + "\n";
          },
          "pieces.glb"};
}

}  // namespace vatbake::cli
