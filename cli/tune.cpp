#include <nlohmann/json.hpp>

#include "bake/tune/server.h"
#include "cli/command.h"

namespace vatbake::cli {

Command tune_command() {
  auto job = std::make_shared<bake::TuneJob>();
  return {"tune", "Change a job's settings in the browser, and watch it bake",
          bake::tune_settings(*job), [job](Run& run) {
            bake::run_tune(*job, run.context.notes, [&](const std::string& address) {
              run.json["address"] = address;
              run.text =
                  "Open this address to tune the job. Ctrl-C here stops it.\n" + address + "\n";
              run.print();
            });
          }};
}

}  // namespace vatbake::cli
