#include "bake/batch/stamp.h"

#include <nlohmann/json.hpp>

#include "bake/format/manifest.h"
#include "io/files/json.h"
#include "io/import/sidecars.h"
#include "sim/core/assert.h"
#include "sim/core/error.h"

namespace vatbake::bake {
namespace {

io::Path stamp_path(const Task& task) {
  VATBAKE_ASSERT(!task.products.empty());
  return task.products[0].parent_path() / ("." + task.products[0].filename().string() + ".stamp");
}

nlohmann::ordered_json stamp_entries(std::span<const io::Path> paths, const io::Path& home) {
  nlohmann::ordered_json entries = nlohmann::ordered_json::array();
  for (const io::Path& path : paths)
    entries.push_back({io::full_path(path).lexically_proximate(home).generic_string(),
                       io::hash_of_file(path).value_or("")});
  return entries;
}

/// Adds all their paths to `paths`, and describes the first file that has changed, if any.
std::string first_change(const nlohmann::json& entries, const io::Path& home,
                         std::vector<io::Path>& paths) {
  std::string change;
  for (const auto& [name, then] : entries.get<std::vector<std::pair<std::string, std::string>>>()) {
    const io::Path& path = paths.emplace_back((home / name).lexically_normal());
    if (!change.empty()) continue;
    const std::string now =
        io::hash_of_file(then.empty() ? io::in_any_case({}, path) : path).value_or("");
    const char* how = then.empty() ? "is new" : "has changed";
    if (now != then)
      change = fmt::format("{} {}", path.filename().string(), now.empty() ? "has gone" : how);
  }
  return change;
}

}  // namespace

std::string reason_to_bake(const Task& task, TaskFiles& files) {
  const io::Path path = stamp_path(task);
  if (std::error_code ignored; !std::filesystem::exists(path, ignored))
    return "it has no finished result";
  try {
    const nlohmann::json stamp = io::parse_json(io::read_file(path), "stamp");
    if (stamp.at("version") != version())
      return fmt::format("vatbake {} baked it", stamp.at("version").get<std::string>());
    if (stamp.at("settings") != task.settings_hash) return "its settings have changed";
    if (const std::string change =
            first_change(stamp.at("inputs"), path.parent_path(), files.inputs);
        !change.empty())
      return "its input " + change;
    const std::string change = first_change(stamp.at("outputs"), path.parent_path(), files.outputs);
    return change.empty() ? "" : "its output " + change;
  } catch (const std::exception&) {
    return "its stamp is damaged";
  }
}

void write_stamp(const Task& task, const TaskFiles& files) {
  const io::Path path = stamp_path(task);
  const std::array stamp{io::OutputFile{
      path, json_text({{"generator", "vatbake"},
                       {"version", version()},
                       {"settings", task.settings_hash},
                       {"inputs", stamp_entries(files.inputs, path.parent_path())},
                       {"outputs", stamp_entries(files.outputs, path.parent_path())}})}};
  io::write_files(stamp, {});
}

void remove_stamp(const Task& task) {
  std::error_code ignored;
  std::filesystem::remove(stamp_path(task), ignored);
}

}  // namespace vatbake::bake
