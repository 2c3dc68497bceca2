#include "bake/batch/batch.h"

#include <charconv>
#include <list>
#include <map>
#include <thread>

#include "bake/batch/reports.h"
#include "bake/job/file_codecs.h"
#include "bake/job/job.h"
#include "io/os/system.h"
#include "sim/core/assert.h"
#include "sim/core/parallel.h"

namespace vatbake::bake {
namespace {

constexpr std::chrono::milliseconds poll_interval{2};

Codec<Shard> shard_codec() {
  return codec::converted<Shard>(
      "I/N, with I from 1 to N", codec::text(),
      [](const std::string& text) -> std::optional<Shard> {
        Shard shard{0, 0};
        const char* end = text.data() + text.size();
        const char* slash = std::from_chars(text.data(), end, shard.number).ptr;
        const bool is_whole =
            *slash == '/' && std::from_chars(slash + 1, end, shard.count).ptr == end;
        return is_whole && shard.number >= 1 && shard.number <= shard.count ? std::optional(shard)
                                                                            : std::nullopt;
      },
      [](const Shard& shard) { return fmt::format("{}/{}", shard.number, shard.count); });
}

/// The shard's tasks, grouped by depth. Each group needs only the results of earlier groups.
std::map<size_t, std::vector<size_t>> waves_of(std::span<const Task> tasks, const Shard& shard) {
  std::map<size_t, std::vector<size_t>> waves;
  for (size_t i = 0; i < tasks.size(); ++i) {
    if (tasks[i].group % shard.count == shard.number - 1) waves[tasks[i].depth].push_back(i);
  }
  return waves;
}

void decide(TaskResult& result, const std::map<size_t, TaskResult>& earlier, bool force) {
  if (!result.task.problem.empty()) return result.fail("invalid", result.task.problem);
  result.reason = force ? "--force" : reason_to_bake(result.task, result.files);
  for (const size_t index : result.task.needs) {
    const TaskResult& needed = earlier.at(index);
    if (needed.status == TaskStatus::failed)
      return result.fail("blocked",
                         fmt::format("Its input comes from {}, which failed.", needed.task.name));
    if (result.reason.empty() && needed.status == TaskStatus::due)
      result.reason = "its input is due";
  }
  if (result.reason.empty()) result.status = TaskStatus::skipped;
}

void bake_all(std::span<TaskResult* const> due, const Batch& batch, Notes& notes,
              const Progress& progress) {
  if (due.empty()) return;
  const size_t at_once = std::min(batch.parallel > 0 ? batch.parallel : core_count(), due.size());
  const TaskLimits limits{batch.timeout,
                          batch.max_memory.value_or(static_cast<double>(io::physical_memory())),
                          std::max<size_t>(core_count() / at_once, 1)};
  std::list<Worker> workers;
  for (size_t started = 0; started < due.size() || !workers.empty();) {
    progress("bake",
             static_cast<double>(started - workers.size()) / static_cast<double>(due.size()));
    while (started < due.size() && workers.size() < at_once)
      workers.emplace_back(*due[started++], limits);
    std::this_thread::sleep_for(poll_interval);
    workers.remove_if([&](Worker& worker) {
      if (!worker.poll()) return false;
      if (const TaskResult& result = worker.result(); result.status == TaskStatus::failed)
        notes.warn("job_failed", fmt::format("{} failed. {}", result.task.name, result.error));
      return true;
    });
  }
  progress("bake", 1);
}

}  // namespace

size_t BatchResult::count(TaskStatus status) const {
  return static_cast<size_t>(std::ranges::count(tasks, status, &TaskResult::status));
}

Settings batch_settings(Batch& batch) {
  using namespace codec;
  return {
      {"jobs", "JOB", batch.targets, list_of(path()),
       "The job files to bake, or folders to search for them."},
      {"parallel", "-j,--jobs", batch.parallel, whole<size_t>(0, 1024),
       "How many jobs run at the same time. 0 is one for each core."},
      {"timeout", "--timeout", batch.timeout, time_limit(),
       "A job that runs for longer than this is stopped, and fails."},
      {"max_memory", "--max-memory", batch.max_memory, or_auto(memory_size()),
       "A job that uses more memory than this is stopped, and fails. By default the machine's "
       "memory."},
      {"force", "--force", batch.force, boolean(),
       "Bakes every job, even those that are up to date."},
      {"dry_run", "--dry-run", batch.dry_run, boolean(),
       "Lists the jobs that would be baked, and why, but writes nothing."},
      {"watch", "--watch", batch.watch, boolean(),
       "Keeps running, and bakes a job again whenever one of its files changes."},
      {"shard", "--shard", batch.shard, shard_codec(),
       "Bakes only share I of N shares of the jobs, so that N machines can split a batch."},
      {"report", "--report", batch.report, or_unset(path()),
       "Writes each job's result to this JSON file."},
      {"junit", "--junit", batch.junit, or_unset(path()),
       "Writes each job's result to this file as JUnit XML, which CI servers can show."},
      {"depfile", "--depfile", batch.depfile, or_unset(path()),
       "Writes a rule for Make or Ninja to this file. Its target is the --report file, or the "
       "jobs' results if there is no report."},
  };
}

BatchResult run_batch(const Batch& batch, Notes& notes, const Progress& progress) {
  VATBAKE_ASSERT(batch.shard.number >= 1 && batch.shard.number <= batch.shard.count);
  const auto start = std::chrono::steady_clock::now();
  const Plan plan = plan_batch(batch.targets, notes);
  if (!batch.dry_run) check_reports(batch, plan);
  std::map<size_t, TaskResult> results;
  for (const auto& wave : waves_of(plan.tasks, batch.shard)) {
    std::vector<TaskResult*> due;
    for (const size_t i : wave.second) due.push_back(&(results[i] = {plan.tasks[i]}));
    parallel_for(due.size(), 1, [&](size_t i) { decide(*due[i], results, batch.force); });
    std::erase_if(due, [](const TaskResult* result) { return result->status != TaskStatus::due; });
    if (!batch.dry_run) bake_all(due, batch, notes, progress);
  }
  BatchResult all{.sources = plan.files};
  all.sources.insert(all.sources.end(), plan.folders.begin(), plan.folders.end());
  for (auto& [index, result] : results) all.tasks.push_back(std::move(result));
  all.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (!batch.dry_run) write_reports(batch, all);
  return all;
}

}  // namespace vatbake::bake
