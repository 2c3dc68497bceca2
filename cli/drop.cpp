// What happens when models are dropped on the program.
#include <nlohmann/json.hpp>

#include "bake/collapse/collapse.h"
#include "bake/export/write.h"
#include "bake/job/file_codecs.h"
#include "bake/pack/pack.h"
#include "bake/preview/preview.h"
#include "bake/tune/draft.h"
#include "cli/command.h"
#include "io/os/browser.h"

namespace vatbake::cli {
namespace {

struct DropRequest {
  std::vector<io::Path> models;
  bool opens_no_browser = false;
};

/// Gives the bake's files, with its manifest last.
template <class Job>
std::vector<io::Path> bake_plainly(bake::BakeReport (*bake)(Job, bake::Context&),
                                   const io::Path& model, bake::Context& context) {
  Job job;
  job.input = model;
  job.output = model.parent_path() / bake::default_name(model);
  return bake(job, context).files;
}

void bake_and_show(const DropRequest& request, Run& run) {
  if (request.models.empty()) throw Error(Fault::usage, "Name a model to bake.");
  for (const io::Path& model : request.models) {
    Notes repeated;
    std::vector<io::Path> files = bake::kind_for(model, repeated) == "pack"
                                      ? bake_plainly(bake::run_pack, model, run.context)
                                      : bake_plainly(bake::run_collapse, model, run.context);
    const io::Path page = files.back().parent_path() / "preview.html";
    bake::run_preview({{files.back()}, page});
    files.push_back(page);
    for (const io::Path& file : files) run.json["files"].push_back(file.string());
    run.text += page.string() + "\n";
    if (!request.opens_no_browser) io::open_in_browser(io::full_path(page).string());
  }
}

}  // namespace

Command drop_command() {
  using namespace codec;
  auto request = std::make_shared<DropRequest>();
  return {"drop",
          "Bake each model beside itself with default settings, and open its preview",
          {{"models", "MODEL", request->models, list_of(path()),
            "The models to bake. An animated character is packed, and anything else collapses."},
           {"no_browser", "--no-browser", request->opens_no_browser, boolean(),
            "Only writes the preview, and does not open it."}},
          [request](Run& run) { bake_and_show(*request, run); }};
}

}  // namespace vatbake::cli
