#include "bake/batch/watch.h"

#include <thread>

#include "io/os/paths.h"
#include "sim/core/error.h"

namespace vatbake::bake {
namespace {

using FileTime = std::filesystem::file_time_type;

// Polling works on network shares, where file notifications do not.
constexpr std::chrono::milliseconds look_interval{250};

std::vector<io::Path> inputs_watched(const BatchResult& result) {
  std::vector<io::Path> paths = result.sources;
  for (const TaskResult& each : result.tasks) {
    paths.push_back(each.task.input);
    paths.insert(paths.end(), each.files.inputs.begin(), each.files.inputs.end());
  }
  io::keep_distinct(paths);
  return paths;
}

std::vector<FileTime> times_of(std::span<const io::Path> paths) {
  std::vector<FileTime> times;
  for (const io::Path& path : paths) times.push_back(io::write_time(path));
  return times;
}

/// The names of the jobs that there are now. A folder's time cannot tell whether one came during a
/// round, as the round's own results change it too.
std::vector<std::string> job_names(const Batch& batch) {
  std::vector<std::string> names;
  try {
    Notes repeated;
    for (const Task& task : plan_batch(batch.targets, repeated).tasks) names.push_back(task.name);
  } catch (const Error& error) {
    names = {error.what()};
  }
  return names;
}

struct RoundStart {
  FileTime time;
  std::vector<std::string> jobs;
};

/// After a change, waits until the files stop changing, as an exporter may still be writing.
void wait_for_change(const Batch& batch, const BatchResult& result, const RoundStart& start) {
  const std::vector<io::Path> inputs = inputs_watched(result);
  std::vector<io::Path> paths = inputs;
  for (const TaskResult& each : result.tasks)
    paths.insert(paths.end(), each.files.outputs.begin(), each.files.outputs.end());
  std::vector<FileTime> before = times_of(paths);
  // Asked after those times are taken, so that no change falls between the two.
  bool has_changed = io::was_saved_since(inputs, start.time) || job_names(batch) != start.jobs;
  while (true) {
    std::this_thread::sleep_for(look_interval);
    std::vector<FileTime> now = times_of(paths);
    if (has_changed && now == before) return;
    has_changed = has_changed || now != before;
    before = std::move(now);
  }
}

}  // namespace

void watch_batch(Batch batch, Notes& notes, const Progress& progress,
                 const std::function<void(const BatchResult&)>& show) {
  RoundStart start{FileTime::clock::now(), job_names(batch)};
  BatchResult result = run_batch(batch, notes, progress);
  show(result);
  batch.force = false;
  while (true) {
    notes.info("watching", "Watching for changes. Ctrl-C ends it.");
    wait_for_change(batch, result, start);
    start = {FileTime::clock::now(), job_names(batch)};
    try {
      result = run_batch(batch, notes, progress);
      show(result);
    } catch (const Error& error) {
      notes.warn("batch_refused", error.what());
    }
  }
}

}  // namespace vatbake::bake
