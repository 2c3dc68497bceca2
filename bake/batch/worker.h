// One task in a process of its own, so that nothing it does can harm the batch.
#pragma once

#include <array>
#include <chrono>

#include "bake/batch/stamp.h"
#include "io/os/child.h"

namespace vatbake::bake {

enum class TaskStatus { baked, skipped, due, failed };
inline constexpr std::array<std::string_view, 4> task_status_names{"baked", "skipped", "due",
                                                                   "failed"};

struct TaskResult {
  Task task;
  TaskStatus status = TaskStatus::due;
  std::string reason;   // why it ran, or would run
  std::string failure;  // invalid, error, check, crash, timeout, memory or blocked
  std::string error;
  double seconds = 0;
  double peak_memory = 0;  // bytes
  std::vector<Note> notes;
  TaskFiles files;

  void fail(std::string kind, std::string message);
};

struct TaskLimits {
  double seconds = 0;
  double memory = 0;  // bytes
  size_t threads = 1;
};

class Worker {
 public:
  /// The task's own limits win over these.
  Worker(TaskResult& result, const TaskLimits& limits);

  /// True once the result is filled in. A process over a limit is ended with its worker.
  [[nodiscard]] bool poll();

  [[nodiscard]] const TaskResult& result() const { return result_; }

 private:
  TaskResult& result_;
  TaskLimits limits_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::filesystem::file_time_type file_start_ = std::filesystem::file_time_type::clock::now();
  io::Child child_;
};

}  // namespace vatbake::bake
