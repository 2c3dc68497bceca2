#include "bake/batch/reports.h"

#include <nlohmann/json.hpp>

#include "bake/export/write.h"
#include "bake/job/depfile.h"
#include "bake/job/job.h"
#include "bake/job/ownership.h"
#include "io/files/json.h"
#include "io/os/paths.h"
#include "sim/core/error.h"
#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

std::string_view status_name(const TaskResult& result) {
  return task_status_names.at(static_cast<size_t>(result.status));
}

std::vector<std::string> warnings_of(const TaskResult& result) {
  std::vector<std::string> warnings;
  for (const Note& note : result.notes) {
    if (note.level == Level::warning) warnings.push_back(note.message);
  }
  return warnings;
}

std::string as_xml(const std::string& text) {
  std::string safe;
  for (const char c : io::valid_utf8(text)) {
    if (std::string_view("<>&\"\n").find(c) != std::string_view::npos) {
      safe += fmt::format("&#{};", static_cast<int>(c));
    } else {
      safe += static_cast<unsigned char>(c) < ' ' ? '?' : c;  // XML cannot hold those at all
    }
  }
  return safe;
}

std::string junit_xml(const BatchResult& result) {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- Written by vatbake -->\n<testsuites>\n"
      "  <testsuite name=\"vatbake\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\" "
      "time=\"{:.3f}\">\n",
      result.tasks.size(), result.count(TaskStatus::failed), result.count(TaskStatus::skipped),
      result.seconds);
  for (const TaskResult& each : result.tasks) {
    xml += fmt::format(R"(    <testcase classname="vatbake.{}" name="{}" time="{:.3f}">)",
                       each.task.kind.empty() ? "job" : each.task.kind, as_xml(each.task.name),
                       each.seconds);
    if (each.status == TaskStatus::skipped) xml += R"(<skipped message="up to date"/>)";
    if (each.status == TaskStatus::failed)
      xml += fmt::format(R"(<failure type="{0}" message="{1}">{1}</failure>)", each.failure,
                         as_xml(each.error));
    std::string log;
    for (const std::string& warning : warnings_of(each)) log += warning + "\n";
    if (!log.empty()) xml += fmt::format("<system-err>{}</system-err>", as_xml(log));
    xml += "</testcase>\n";
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

/// A report depends on the results and the searched folders too, so that a build tool calls us when
/// a result has gone or a model has been added.
io::OutputFile batch_depfile(const Batch& batch, const BatchResult& result) {
  std::vector<io::Path> targets;
  std::vector<io::Path> inputs = result.sources;
  if (!batch.report)
    std::erase_if(inputs, [](const io::Path& path) { return std::filesystem::is_directory(path); });
  for (const TaskResult& each : result.tasks) {
    const auto& [read, written] = each.files;
    inputs.insert(inputs.end(), read.begin(), read.end());
    if (batch.report) inputs.insert(inputs.end(), written.begin(), written.end());
    if (!written.empty()) targets.push_back(std::filesystem::proximate(each.task.products[0]));
  }
  return {*batch.depfile,
          depfile_text(batch.report ? std::vector{*batch.report} : targets, inputs)};
}

}  // namespace

std::string summary_table(const BatchResult& result) {
  size_t width = 0;
  for (const TaskResult& each : result.tasks) width = std::max(width, each.task.name.size());
  std::string text;
  // Failures go last, where a log is read first.
  for (const TaskStatus status :
       {TaskStatus::skipped, TaskStatus::baked, TaskStatus::due, TaskStatus::failed}) {
    for (const TaskResult& each : result.tasks) {
      if (each.status != status) continue;
      std::string remark = status == TaskStatus::skipped ? "up to date" : each.reason;
      if (status == TaskStatus::failed) remark = fmt::format("{}: {}", each.failure, each.error);
      text += fmt::format("{:<7}  {:<{}}  {:>8}  {}\n", status_name(each), each.task.name, width,
                          each.seconds > 0 ? fmt::format("{:.2f} s", each.seconds) : "", remark);
      for (const std::string& warning : warnings_of(each))
        text += fmt::format("{:<7}  warning: {}\n", "", warning);
    }
  }
  const bool is_dry = result.count(TaskStatus::due) > 0;
  return text + fmt::format("{} in {:.2f} s: {} {}, {} skipped, {} failed.\n",
                            counted(result.tasks.size(), "job"), result.seconds,
                            result.count(is_dry ? TaskStatus::due : TaskStatus::baked),
                            is_dry ? "due" : "baked", result.count(TaskStatus::skipped),
                            result.count(TaskStatus::failed));
}

nlohmann::ordered_json json_of(std::span<const Note> notes) {
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const Note& note : notes) {
    list.push_back({{"level", note.level == Level::warning ? "warning" : "info"},
                    {"code", note.code},
                    {"count", note.count},
                    {"message", note.message}});
  }
  return list;
}

nlohmann::ordered_json json_of(const BatchResult& result) {
  nlohmann::ordered_json json{{"generator", "vatbake"},
                              {"ok", result.count(TaskStatus::failed) == 0},
                              {"seconds", result.seconds}};
  for (size_t i = 0; i < task_status_names.size(); ++i)
    json[std::string(task_status_names[i])] = result.count(static_cast<TaskStatus>(i));
  json["jobs"] = nlohmann::ordered_json::array();
  for (const TaskResult& each : result.tasks) {
    nlohmann::ordered_json job{{"name", each.task.name},
                               {"file", each.task.job_file.string()},
                               {"kind", each.task.kind},
                               {"status", status_name(each)},
                               {"reason", each.reason},
                               {"seconds", each.seconds},
                               {"peak_memory_mib", std::lround(each.peak_memory / mebibyte)},
                               {"files", nlohmann::ordered_json::array()},
                               {"notes", json_of(each.notes)}};
    if (each.status == TaskStatus::failed)
      job.update({{"failure", each.failure}, {"error", each.error}});
    for (const io::Path& path : each.files.outputs)
      job["files"].push_back(io::full_path(path).string());
    json["jobs"].push_back(std::move(job));
  }
  return json;
}

void check_reports(const Batch& batch, const Plan& plan) {
  for (const std::optional<io::Path>& path : {batch.report, batch.junit}) {
    if (!path) continue;
    io::check_writable(path->parent_path());
    check_ours(*path, plan.files);
  }
  if (batch.depfile) check_depfile(*batch.depfile);
}

void write_reports(const Batch& batch, const BatchResult& result) {
  std::vector<io::OutputFile> files;
  if (batch.depfile) files.push_back(batch_depfile(batch, result));
  if (batch.junit) files.push_back({*batch.junit, junit_xml(result)});
  if (batch.report) files.push_back({*batch.report, json_text(json_of(result))});
  io::write_files(files, {});
  // Renaming it changed its folder, which the depfile may list.
  if (batch.report) io::touch(*batch.report);
}

}  // namespace vatbake::bake
