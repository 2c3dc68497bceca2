#include <nlohmann/json.hpp>

#include "bake/batch/reports.h"
#include "bake/batch/watch.h"
#include "cli/command.h"

namespace vatbake::cli {

Command run_command() {
  auto batch = std::make_shared<bake::Batch>();
  return {"run", "Bake the job files that have changed, several at once",
          bake::batch_settings(*batch), [batch](Run& run) {
            const auto take = [&](const bake::BatchResult& result) {
              run.json.update(bake::json_of(result));
              run.text = bake::summary_table(result);
              run.passed = result.count(bake::TaskStatus::failed) == 0;
              run.text_is_product = batch->dry_run;
            };
            if (!batch->watch)
              return take(bake::run_batch(*batch, run.context.notes, run.context.progress));
            bake::watch_batch(*batch, run.context.notes, run.context.progress,
                              [&](const bake::BatchResult& result) {
                                take(result);
                                run.print();
                              });
          }};
}

}  // namespace vatbake::cli
