#include "bake/preview/preview.h"

#include <nlohmann/json.hpp>

#include "cli/command.h"

namespace vatbake::cli {

Command preview_command() {
  auto job = std::make_shared<bake::PreviewJob>();
  return {"preview", "Make a web page that plays a bake, or a contact sheet",
          bake::preview_settings(*job), [job](Run& run) {
            bake::run_preview(*job);
            run.json["files"] = {job->output.string()};
            run.text = job->output.string() + "\n";
          }};
}

}  // namespace vatbake::cli
