#include "bake/fracture/fracture.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bake/format/manifest.h"
#include "bake/job/describe.h"
#include "cli/command.h"

namespace vatbake::cli {

Command fracture_command() {
  auto job = std::make_shared<bake::FractureJob>();
  return {"fracture",
          "Close a model and cut it into pieces, one node each",
          settings_of(*job),
          [job](Run& run) {
            job->lists_bonds = run.wants_json;
            const bake::FractureReport cut = bake::run_fracture(*job, run.context);
            run.json.update({{"pieces", cut.pieces},
                             {"source_triangles", cut.source_triangles},
                             {"triangles", cut.triangles},
                             {"vertices", cut.vertices},
                             {"files", std::vector{job->output.string()}}});
            for (size_t i = 0; i < cut.pieces; ++i)
              run.json["nodes"].push_back(
                  {{"name", cut.names[i]}, {"made_of", traits_of(cut.made_of[i]).name}});
            run.json["bonds"] = nlohmann::ordered_json::array();
            for (const Bond& bond : cut.bonds)
              run.json["bonds"].push_back({{"pieces", bond.pieces},
                                           {"area", bond.area},
                                           {"center", bake::json_of(bond.center)},
                                           {"normal", bake::json_of(bond.normal)}});
            run.product = job->output;
            run.text = job->output.string() + "\n";
          },
          "pieces.glb",
          [] { return bake::reference_section<bake::CutSettings>("`[[cut]]`"); }};
}

}  // namespace vatbake::cli
