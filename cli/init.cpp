#include <nlohmann/json.hpp>

#include "bake/collapse/collapse.h"
#include "bake/job/describe.h"
#include "cli/command.h"
#include "sim/settings/codecs.h"

namespace vatbake::cli {
namespace {

struct InitRequest {
  std::optional<size_t> kind;
  std::string model = "model.glb";
  bool reference = false;
  bake::PresetSettings preset;
};

std::string with_preset(const InitRequest& request, const Command& command, Run& run) {
  if (command.name != "collapse")
    throw Error(Fault::usage,
                "--preset is for collapse jobs. Try vatbake init collapse MODEL --preset NAME.");
  if (request.model == InitRequest().model && !std::filesystem::exists(request.model))
    throw Error(
        Fault::usage,
        "A preset is scaled to its model. Name one: vatbake init collapse MODEL --preset NAME.");
  bake::CollapseJob job;
  apply(settings_of(job), "input", {.text = request.model});
  apply(settings_of(job), "output", {.text = command.usual_output});
  job.preset = request.preset;
  return preset_job_file(job, run.context);
}

void init(const InitRequest& request, const Command& command, Run& run) {
  if (request.preset.kind || request.preset.toward) {
    run.text = with_preset(request, command, run);
  } else if (request.reference) {
    run.text = bake::reference_table(command.settings);
    if (command.more_reference) run.text += command.more_reference();
  } else {
    // A file takes the model's name, so that two jobs in one folder do not clash.
    const bool is_file = io::Path(command.usual_output).has_extension();
    const std::string output =
        (is_file ? io::Path(request.model).stem().string() + "_" : "") + command.usual_output;
    apply(command.settings, "input", {.text = request.model});
    apply(command.settings, "output", {.text = output});
    run.text = bake::job_template(command.name, command.settings,
                                  std::array<std::string, 2>{"input", "output"});
    if (command.propose && request.model != InitRequest().model)
      run.text += command.propose(request.model, run.context.notes);
  }
  run.json["text"] = run.text;
  run.text_is_product = true;
}

}  // namespace

Command init_command() {
  using namespace codec;
  const std::vector kinds{collapse_command(), fracture_command(), pack_command(), bones_command(),
                          cloth_command()};
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const Command& kind : kinds) names.push_back(kind.name);
  auto request = std::make_shared<InitRequest>();
  const std::string allowed = one_of(names).allowed;
  return {"init", "Print a job file with every setting explained",
          joined({{{"kind", "KIND", request->kind, or_unset(one_of(names)),
                    "The command that the job is for: " + allowed + "."},
                   {"model", "MODEL", request->model, text(),
                    "The model to name as the job's input. A job reads that path relative to its "
                    "own folder."},
                   {"reference", "--reference", request->reference, boolean(),
                    "Prints the settings as Markdown tables, in place of a job file."}},
                  settings_of(request->preset)}),
          [request, kinds, allowed](Run& run) {
            if (!request->kind)
              throw Error(Fault::usage, "No kind of job given. Name {}.", allowed);
            init(*request, kinds[*request->kind], run);
          }};
}

}  // namespace vatbake::cli
