#include "bake/batch/watch.h"

#include <thread>

#include "sim/scene/error.h"

namespace vatbake::bake {
namespace {

using FileTime = std::filesystem::file_time_type;

// Looking, and not listening, works on network shares too.
constexpr std::chrono::milliseconds look_interval{250};

std::vector<io::Path> inputs_watched(const BatchResult& result) {
  std::vector<io::Path> paths = result.sources;
  for (const TaskResult& each : result.tasks) {
    paths.push_back(each.task.input);
    paths.insert(paths.end(), each.footprint.inputs.begin(), each.footprint.inputs.end());
  }
  io::keep_distinct(paths);
  return paths;
}

std::vector<FileTime> times_of(std::span<const io::Path> paths) {
  std::vector<FileTime> times;
  std::error_code ignored;
  for (const io::Path& path : paths)
    times.push_back(std::filesystem::last_write_time(path, ignored));
  return times;
}

/// Waits on until the files are still again, as an exporter may be half way through one.
void wait_for_change(const BatchResult& result, FileTime round_start) {
  std::vector<io::Path> paths = inputs_watched(result);
  bool has_changed = io::was_saved_since(paths, round_start);
  for (const TaskResult& each : result.tasks)
    paths.insert(paths.end(), each.footprint.outputs.begin(), each.footprint.outputs.end());
  std::vector<FileTime> before = times_of(paths);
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
  FileTime start = FileTime::clock::now();
  BatchResult result = run_batch(batch, notes, progress);
  show(result);
  batch.force = false;
  while (true) {
    notes.info("watching", "Watching for changes. Ctrl-C ends it.");
    wait_for_change(result, start);
    start = FileTime::clock::now();
    try {
      result = run_batch(batch, notes, progress);
      show(result);
    } catch (const Error& error) {
      notes.warn("batch_refused", error.what());
    }
  }
}

}  // namespace vatbake::bake
