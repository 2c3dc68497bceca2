// `vatbake run`: many jobs, of which only those that have changed are baked.
#pragma once

#include "bake/batch/worker.h"
#include "sim/settings/setting.h"

namespace vatbake::bake {

struct Shard {
  size_t number = 1;  // from 1
  size_t count = 1;
};

struct Batch {
  std::vector<io::Path> targets;
  size_t parallel = 0;
  double timeout = 3600;             // s
  std::optional<double> max_memory;  // bytes
  bool force = false;
  bool dry_run = false;
  bool watch = false;
  Shard shard;
  std::optional<io::Path> report;
  std::optional<io::Path> junit;
  std::optional<io::Path> depfile;
};

struct BatchResult {
  std::vector<TaskResult> tasks;  // of this shard
  std::vector<io::Path> sources;  // job files, presets, and folders that were searched
  double seconds = 0;

  [[nodiscard]] size_t count(TaskStatus status) const;
};

[[nodiscard]] Settings batch_settings(Batch& batch);

/// Also writes the reports that it asks for. A failed task is reported, not thrown.
[[nodiscard]] BatchResult run_batch(const Batch& batch, Notes& notes, const Progress& progress);

}  // namespace vatbake::bake
