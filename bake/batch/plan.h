// Turns job files and folders into the list of bakes that they ask for.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "io/files/files.h"
#include "sim/core/notes.h"

namespace vatbake::bake {

/// One bake: a job file, with one of its models and one of its seeds.
struct Task {
  std::string name;  // "props/all.toml [crate.fbx, seed 2]"
  io::Path job_file;
  std::string kind;
  std::string problem;                 // a fault in the job file; then nothing below is set
  std::vector<std::string> arguments;  // the command line that bakes it
  std::string settings_hash;
  io::Path input;
  std::vector<io::Path> products;  // its main files, absolute; no two tasks share one
  std::vector<io::Path> models;    // every model that it reads, absolute
  std::vector<size_t> needs;       // the tasks that write those models
  std::vector<size_t> follows;     // the tasks that must end first, even if they fail
  size_t depth = 0;                // the longest chain of tasks that must come first
  size_t group = 0;                // shared by tasks that depend on each other
  bool sets_threads = false;
  std::optional<double> timeout;     // s
  std::optional<double> max_memory;  // bytes
};

struct Plan {
  std::vector<Task> tasks;        // in order of job file, model and seed
  std::vector<io::Path> files;    // the jobs and their presets
  std::vector<io::Path> folders;  // that were searched
};

/// A broken job file gives a task with a problem. Fails if there is no job at all, or if two have
/// the same output.
[[nodiscard]] Plan plan_batch(std::span<const io::Path> targets, Notes& notes);

}  // namespace vatbake::bake
