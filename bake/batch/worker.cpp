#include "bake/batch/worker.h"

#include <nlohmann/json.hpp>

#include "bake/job/job.h"
#include "io/files/json.h"
#include "io/os/system.h"
#include "sim/core/error.h"

namespace vatbake::bake {
namespace {

std::vector<std::string> child_arguments(const Task& task, const TaskLimits& limits) {
  std::vector<std::string> arguments = task.arguments;
  arguments.insert(arguments.end(), {"--json", "--quiet",
                                     fmt::format("--max-memory={}M", limits.memory / mebibyte)});
  if (!task.sets_threads) arguments.push_back(fmt::format("--threads={}", limits.threads));
  return arguments;
}

std::vector<io::Path> paths_in(const nlohmann::json& report, const char* key) {
  std::vector<io::Path> paths;
  for (const nlohmann::json& path : io::list_in(report, key))
    paths.emplace_back(path.get<std::string>());
  return paths;
}

void take_report(const io::Exit& exit, TaskResult& result) {
  const nlohmann::json report = nlohmann::json::parse(exit.out, nullptr, false);
  if (exit.signal != 0)
    return result.fail("crash", fmt::format("It was ended by signal {}.", exit.signal));
  if (!report.is_object())
    return result.fail("crash", fmt::format("It ended with code {} and no report. {}", exit.code,
                                            exit.err.substr(0, 1000)));
  result.files = {paths_in(report, "inputs"), paths_in(report, "files")};
  for (const nlohmann::json& note : io::list_in(report, "notes")) {
    result.notes.push_back({note.at("level") == "warning" ? Level::warning : Level::info,
                            note.at("code"), note.at("message"), note.at("count")});
  }
  const std::string error = report.value("error", "");
  if (report.contains("crashed")) return result.fail("crash", error);
  if (exit.code == static_cast<int>(Fault::check)) return result.fail("check", error);
  if (exit.code == static_cast<int>(Fault::usage)) return result.fail("invalid", error);
  if (exit.code != 0) return result.fail("error", error);
  result.status = TaskStatus::baked;
}

/// An input that was saved during the bake may not be the one that was read, so it gets no stamp.
void stamp(TaskResult& result, std::filesystem::file_time_type start) {
  // The job's files count by their settings, so that a changed comment costs no bake.
  std::erase_if(result.files.inputs,
                [](const io::Path& path) { return io::extension_of(path) == ".toml"; });
  if (io::was_saved_since(result.files.inputs, start)) return;
  try {
    write_stamp(result.task, result.files);
  } catch (const Error& error) {
    result.fail("error", error.what());
  }
}

}  // namespace

void TaskResult::fail(std::string kind, std::string message) {
  status = TaskStatus::failed;
  failure = std::move(kind);
  error = std::move(message);
}

Worker::Worker(TaskResult& result, const TaskLimits& limits)
    : result_(result),
      limits_{result.task.timeout.value_or(limits.seconds),
              result.task.max_memory.value_or(limits.memory), limits.threads},
      child_(io::this_program(), child_arguments(result.task, limits_)) {
  remove_stamp(result.task);
}

bool Worker::poll() {
  result_.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (const std::optional<io::Exit> exit = child_.poll()) {
    take_report(*exit, result_);
    if (result_.status == TaskStatus::baked) stamp(result_, file_start_);
    return true;
  }
  result_.peak_memory = std::max(result_.peak_memory, static_cast<double>(child_.memory()));
  if (result_.seconds > limits_.seconds) {
    result_.fail("timeout",
                 fmt::format("It was stopped after {:g} s. If it is only slow, raise --timeout.",
                             limits_.seconds));
  } else if (result_.peak_memory > limits_.memory) {
    result_.fail(
        "memory",
        fmt::format(
            "It was stopped at over {:.0f} MiB of memory. If it is only large, raise --max-memory.",
            limits_.memory / mebibyte));
  }
  return result_.status == TaskStatus::failed;
}

}  // namespace vatbake::bake
