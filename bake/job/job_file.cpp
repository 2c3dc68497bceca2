#include "bake/job/job_file.h"

#include <algorithm>

#include "bake/job/file_codecs.h"
#include "bake/job/toml.h"

namespace vatbake::bake {
namespace {

constexpr size_t most_presets = 100;

std::optional<Value> take_key(Value& table, std::string_view key) {
  const auto item = std::ranges::find(table.items, key, &Value::key);
  if (item == table.items.end()) return std::nullopt;
  Value taken = std::move(*item);
  table.items.erase(item);
  return taken;
}

void add_layers(Value table, const io::Path& path, size_t depth, JobFile& job, io::Inputs& inputs) {
  if (depth + job.layers.size() > most_presets) {
    throw Error(Fault::usage, "{}: extends itself, or over {} presets. Break the circle.",
                path.string(), most_presets);
  }
  if (const std::optional<Value> extends = take_key(table, "extends")) {
    std::vector<io::Path> presets;
    apply({{"extends", presets, codec::list_of(codec::path()), ""}}, "extends", *extends);
    for (const io::Path& preset : presets) {
      if (std::error_code ignored; !std::filesystem::exists(preset, ignored))
        blaming(extends->where,
                [&] { return read_toml(preset, inputs); });  // fails, and says where it is named
      const io::Path normal = preset.lexically_normal();
      add_layers(read_toml(normal, inputs), normal, depth + 1, job, inputs);
    }
  }
  if (std::optional<Value> kind = take_key(table, "kind")) job.kind = std::move(kind);
  for (Value& earlier : job.layers) {
    if (std::ranges::count(table.items, "seed", &Value::key) > 0) take_key(earlier, "seeds");
  }
  job.layers.push_back(std::move(table));
  job.files.push_back(path);
}

}  // namespace

bool JobFile::sets(std::string_view key) const {
  return std::ranges::any_of(layers, [&](const Value& layer) {
    return std::ranges::count(layer.items, key, &Value::key) > 0;
  });
}

JobFile read_job_file(const io::Path& path, io::Inputs& inputs) {
  return job_file_of(read_toml(path, inputs), path, inputs);
}

JobFile job_file_of(Value table, const io::Path& path, io::Inputs& inputs) {
  JobFile job;
  add_layers(std::move(table), path, 0, job, inputs);
  return job;
}

void apply_job_file(const Settings& settings, const JobFile& job, std::string_view kind) {
  if (job.kind && job.kind->text != kind) {
    throw Error(Fault::usage, "{}: kind is {}, and this command runs \"{}\" jobs.", job.kind->where,
                to_toml(*job.kind), kind);
  }
  for (const Value& layer : job.layers) apply(settings, "", layer);
}

}  // namespace vatbake::bake
