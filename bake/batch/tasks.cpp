#include "bake/batch/tasks.h"

#include "bake/batch/any_job.h"
#include "bake/job/file_codecs.h"
#include "io/files/glob.h"
#include "sim/core/assert.h"

namespace vatbake::bake {
namespace {

std::vector<io::Path> texture_products(const io::Path& folder, const OutputSettings& files,
                                       const io::Path& model) {
  const Destination destination{folder, files.name.value_or(default_name(model))};
  return {destination.manifest(), folder / (destination.name + ".glb")};
}

std::vector<io::Path> products_of(const CollapseJob& job) {
  return texture_products(job.output, job.files, job.input);
}

std::vector<io::Path> products_of(const PackJob& job) {
  return texture_products(job.output, job.files, job.input);
}

std::vector<io::Path> products_of(const FractureJob& job) {
  return {job.output};
}

std::vector<io::Path> products_of(const BonesJob& job) {
  std::vector<io::Path> products{job.output, manifest_beside(job.output)};
  if (!job.texture_folder) return products;
  for (const io::Path& path : texture_products(*job.texture_folder, job.pack.files, job.output))
    products.push_back(path);
  return products;
}

std::vector<io::Path> products_of(const ClothJob& job) {
  if (is_output_model(job.output)) return {job.output, manifest_beside(job.output)};
  return texture_products(job.output, job.files, job.input);
}

/// From what the files say, so comments, order and the working folder make no difference.
std::string settings_hash(const JobFile& file, const Job& job, const io::Path& home) {
  const auto from_home = [&](const io::Path& path) {
    return io::full_path(path).lexically_proximate(home).generic_string();
  };
  std::string text = fmt::format("{} {} {}", file.kind->text, job.seed, from_home(job.input));
  for (Value layer : file.layers) {
    std::erase_if(layer.items, [](const Value& item) {
      return std::ranges::count(std::array{"input", "seeds", "threads", "timeout", "max_memory"},
                                item.key) > 0;
    });
    text += fmt::format("\n{} {}", from_home(layer.folder), to_toml(layer));
  }
  return io::hash_of(text);
}

/// Any text in a job might be a path, so this need not know which keys are.
void add_named_models(const Value& value, std::vector<io::Path>& models) {
  if (value.key != "input" && value.key != "output" && is_output_model(value.text))
    models.push_back(io::full_path(codec::path().read(value).value()));
  for (const Value& item : value.items) add_named_models(item, models);
}

/// A job's settings, which take each of its models and seeds in turn.
class Expansion {
 public:
  explicit Expansion(const JobFile& file) : file_(file), settings_(choose_kind(file, job_)) {
    apply_job_file(settings_, file, file.kind->text);
    for (const Setting& setting : settings_) {
      if (const Value value = setting.get(); has_blanks(value.text))
        patterns_.emplace_back(setting.key, value.text);
    }
  }

  [[nodiscard]] Job& job() { return common_part(job_); }

  Task task_for(const io::Path& model, const io::Path& root, uint64_t seed) {
    Task task{file_.files.back().generic_string(), file_.files.back(), file_.kind->text};
    task.arguments = {task.kind, "--job=" + task.job_file.string()};
    set("input", {.text = model.string()}, task);
    set("seed", {Value::Type::number, "", static_cast<double>(seed)}, task);
    set("seeds", {Value::Type::list}, task);
    const std::string folder = model.parent_path().lexically_relative(root).generic_string();
    for (const auto& [key, pattern] : patterns_) {
      set(key,
          {.text = with_blanks_filled(pattern, model.stem().string(), folder.empty() ? "." : folder,
                                      seed),
           .where = task.name},
          task);
    }
    blaming(task.name, [&] { check_paths(job()); });
    task.input = io::full_path(model);
    task.models = {task.input};
    for (const Value& layer : file_.layers) add_named_models(layer, task.models);
    for (const io::Path& path : std::visit([](const auto& job) { return products_of(job); }, job_))
      task.products.push_back(io::full_path(path));
    task.settings_hash = settings_hash(file_, job(), task.products[0].parent_path());
    task.sets_threads = job().threads > 0;
    task.timeout = job().timeout;
    task.max_memory = job().max_memory;
    return task;
  }

 private:
  void set(const std::string& key, const Value& value, Task& task) {
    apply(settings_, key, value);
    task.arguments.push_back(fmt::format("--set={}={}", key, to_toml(value)));
  }

  const JobFile& file_;
  AnyJob job_;
  Settings settings_;
  // The keys whose values hold {model}, {folder} or {seed}, with those values.
  std::vector<std::pair<std::string, std::string>> patterns_;
};

/// The mesh of a texture bake, or its copy in a kit or in SideFX's layout.
bool is_baked_mesh(const io::Path& model) {
  const io::Path folder = model.parent_path();
  const std::string stem = model.stem().string();
  const std::string name =
      stem.substr(0, stem.rfind(stem.ends_with("_rubble") ? "_rubble" : "_mesh"));
  std::error_code ignored;
  return std::filesystem::exists(manifest_beside(folder / stem), ignored) ||
         std::filesystem::exists(manifest_beside(folder / name), ignored) ||
         std::filesystem::exists(folder / "../data" / (name + std::string(sidefx_suffix)),
                                 ignored) ||
         (folder.parent_path().filename() == "vatbake" &&
          std::filesystem::exists(folder / "README.md", ignored) &&
          stem.starts_with(folder.filename().string()));
}

/// Includes the batch's results that will match once they are made. Results of models in the
/// pattern's own folders are left out, or they would be baked again and again.
io::Matches find_models(const io::Path& pattern, const Planned& planned) {
  io::Matches found = io::glob({}, pattern);
  const io::Path root = io::full_path(found.root / "").parent_path();
  std::erase_if(found.files, [&](const io::Path& path) {
    return planned.contains(io::full_path(path)) || is_baked_mesh(path);
  });
  for (const auto& [result, source] : planned) {
    if (!source.generic_string().starts_with((root / "").generic_string()) &&
        io::fits_pattern(io::full_path(pattern), result))
      found.files.push_back(found.root / result.lexically_relative(root));
  }
  io::keep_distinct(found.files);
  return found;
}

void expand_job(const JobFile& file, const Planned& planned, Expanded& expanded) {
  Expansion expansion(file);
  expanded.has_sound_keys = true;
  const Job job = expansion.job();
  const std::string where = file.files.back().string();
  if (job.input.empty()) throw Error(Fault::usage, "{}: has no input. Set it to a model.", where);
  std::error_code ignored;
  expanded.is_pattern = io::has_wildcard(job.input) && !std::filesystem::exists(job.input, ignored);
  const io::Matches models = expanded.is_pattern
                                 ? find_models(job.input, planned)
                                 : io::Matches{job.input.parent_path(), {job.input}};
  expanded.folders = models.folders;
  if (models.files.empty())
    throw Error(Fault::input, "{}: no file matches {}. Check the pattern.", where,
                job.input.string());
  for (const io::Path& model : models.files) {
    for (const uint64_t seed : job.seeds.empty() ? std::vector{job.seed} : job.seeds) {
      Task& task = expanded.tasks.emplace_back(expansion.task_for(model, models.root, seed));
      if (expanded.is_pattern)
        task.name += " " + model.lexically_relative(models.root).generic_string();
      if (!job.seeds.empty()) task.name += fmt::format(" seed {}", seed);
    }
  }
}

}  // namespace

Expanded tasks_of(const JobFile& file, const Planned& planned) {
  VATBAKE_ASSERT(!file.files.empty());
  Expanded expanded;
  try {
    expand_job(file, planned, expanded);
  } catch (const Error& error) {
    expanded.tasks = {broken_task(file.files.back(), error)};
  }
  return expanded;
}

Task broken_task(const io::Path& job_file, const Error& error) {
  return {.name = job_file.generic_string(), .job_file = job_file, .problem = error.what()};
}

}  // namespace vatbake::bake
