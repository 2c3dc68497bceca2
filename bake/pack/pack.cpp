#include "bake/pack/pack.h"

#include <nlohmann/json.hpp>

#include "bake/job/clip_files.h"
#include "bake/job/describe.h"
#include "bake/job/source.h"
#include "bake/pack/sample.h"
#include "bake/pack/sequence.h"
#include "sim/core/names.h"
#include "sim/core/parallel.h"

namespace vatbake::bake {
namespace {

std::vector<Model> read_more_meshes(const std::vector<io::Path>& paths,
                                    const ImportSettings& import, io::Inputs& inputs,
                                    Notes& notes) {
  std::vector<Model> models;
  for (const io::Path& path : paths)
    models.push_back(io::read_model(path, import.read, inputs, notes).model);
  return models;
}

/// A pattern of `import.exclude` need match in only one of the files.
io::ModelFile without_excluded(io::ModelFile file, const std::vector<Model>& more,
                               const std::vector<std::string>& patterns, Notes& notes) {
  std::vector<std::string> names = node_names(file.model);
  for (const Model& other : more) std::ranges::copy(node_names(other), std::back_inserter(names));
  check_patterns("import.exclude", patterns, names, notes);
  leave_out_excluded(file.model, patterns);
  return file;
}

std::vector<Model> on_one_skeleton(const io::ModelFile& file, std::vector<Model> more,
                                   const std::vector<io::Path>& paths,
                                   const std::vector<std::string>& excluded) {
  for (size_t i = 0; i < more.size(); ++i) {
    leave_out_excluded(more[i], excluded);
    more[i] =
        blaming(paths[i].string(), [&] { return on_skeleton_of(file.model, std::move(more[i])); });
  }
  return more;
}

/// The input, or the first file of the sequence that a name with # stands for.
io::Path first_file(const io::Path& input, io::Inputs& inputs) {
  std::error_code ignored;
  if (input.stem().string().find('#') == std::string::npos ||
      std::filesystem::exists(input, ignored))
    return input;
  const std::vector<io::Path> files =
      blaming(input.string(), [&] { return find_sequence(input, inputs); });
  return files.empty() ? input : files[0];
}

Bake encode_sampled(Sampled sampled, const PackSettings& settings) {
  Bake bake =
      pack(std::move(sampled.followers), sampled.motion, {}, settings, std::move(sampled.more));
  bake.manifest.cloth = std::move(sampled.cloth);
  return bake;
}

/// What the settings alone rule out.
void check_settings(const PackJob& job) {
  const SampleSettings& sample = job.sample;
  if (sample.end && sample.start > *sample.end)
    throw Error(Fault::usage, "--start is {:g}, which is after --end. Lower it.", sample.start);
  if (job.files.format == Format::sidefx && sample.mode.value_or(Mode::rigid) != Mode::rigid)
    throw Error(Fault::usage, "--format sidefx holds only rigid pieces of even scale. Drop it.");
}

void check_format(const PackJob& job, const Bake& bake, Notes& notes) {
  const Mode mode = bake.manifest.mode;
  if (job.files.format == Format::sidefx && (mode != Mode::rigid || !bake.scale.texels.empty()))
    throw Error(Fault::usage, "--format sidefx holds only rigid pieces of even scale. Drop it.");
  if (mode == Mode::bone && std::ranges::count(job.files.engines, Engine::godot) > 0)
    notes.info("no_kit",
               "Writing no Godot 3 kit, as it has too few UV sets for bone mode. --mode vertex "
               "plays there.");
  if (mode == Mode::bone && !job.files.engines.empty() && job.pack.lookup_uv != 1)
    throw Error(Fault::usage, "The kits read bone weights from UV sets 1 and 2. Drop --lookup-uv.");
}

BakeReport sample_and_write(PackJob job, const std::string& name, Staged<io::ModelFile> file,
                            Context& context) {
  auto more = run_stage(context, "read meshes", read_more_meshes, job.more_meshes, job.import);
  if (!job.more_meshes.empty()) {
    file =
        run_stage(context, "exclude", without_excluded, std::move(file), more, job.import.exclude);
    more = run_stage(context, "join meshes", on_one_skeleton, file, std::move(more),
                     job.more_meshes, job.import.exclude);
  }
  const SampleLimits limits = limits_of(job);
  context.progress("sample", 0);
  auto sampled = blaming_input(job, [&] {
    // A sequence may be too large to hold, so it is sampled as it is read.
    return file->model.clips.empty()
               ? run_stage(context, "read sequence", sample_sequence, std::move(file), job.input,
                           job.import, job.sample, limits)
               : run_stage(context, "sample", sample_model, std::move(file), more, job.sample,
                           limits);
  });
  return write_sampled(job, name, std::move(sampled), recorded_values(settings_of(job)), context);
}

/// As a step of `bones`, packing has job keys in place of most of its flags.
std::string with_keys_for_flags(std::string message, const Settings& settings) {
  for (const Setting& setting : settings) {
    if (setting.flag.empty() || setting.flag == "--engine") continue;
    for (size_t at = 0; (at = message.find(setting.flag, at)) != std::string::npos; ++at) {
      if (message[at + setting.flag.size()] != 's')  // as in --clips-from
        message.replace(at, setting.flag.size(), "pack." + setting.key);
    }
  }
  return message;
}

BakeReport pack_file(PackJob job, Context& context) {
  check_paths(job);
  check_settings(job);
  resolve_output(job.files, job.pack, context.notes);
  const std::string name = default_name(job.input);
  job.input = first_file(job.input, context.inputs);
  ImportSettings import = job.import;
  if (!job.more_meshes.empty()) import.exclude.clear();  // until those have been read too
  auto file =
      run_stage(context, "read", read_animated, job.input, import, job.clip_files, job.retarget);
  return sample_and_write(std::move(job), name, std::move(file), context);
}

}  // namespace

SampleLimits limits_of(const PackJob& job) {
  const auto& engines = job.files.engines;
  // Godot has two kits, and three.js loads the bake itself.
  const auto copies = std::ssize(engines) + std::ranges::count(engines, Engine::godot) -
                      std::ranges::count(engines, Engine::three);
  return {job.pack.texture, static_cast<size_t>(copies),
          job.threads > 0 ? static_cast<size_t>(job.threads) : core_count(), job.max_memory};
}

BakeReport write_sampled(const PackJob& job, const std::string& name, Staged<Sampled> sampled,
                         const nlohmann::ordered_json& settings, Context& context) {
  const Destination destination{job.output, job.files.name.value_or(name), job.files,
                                context.inputs.paths()};
  if (context.rehearsal == nullptr) check_destination(destination, job.pack.texture.precision);
  const auto bake = blaming_input(job, [&] {
    return reduce(run_stage(context, "encode", encode_sampled, std::move(sampled), job.pack),
                  job.files, context);
  });
  context.progress("sample", 1);
  check_format(job, *bake, context.notes);
  if (context.rehearsal != nullptr) {
    context.rehearsal->bake = std::make_shared<Bake>(*bake);
    return {};
  }
  return write_bake(*bake, settings, destination, context.notes);
}

BakeReport run_pack(PackJob job, Context& context) {
  return run_job(pack_file, std::move(job), context);
}

BakeReport pack_model(PackJob job, Staged<io::ModelFile> file, Context& context) {
  const Settings settings = packing_settings(job);
  Notes notes{.listener = [&](Note note) {
    note.message = with_keys_for_flags(std::move(note.message), settings);
    context.notes.add(std::move(note));
  }};
  Context step{notes, context.progress, context.inputs, context.cache, context.stop};
  try {
    check_settings(job);
    resolve_output(job.files, job.pack, notes);
    return sample_and_write(job, default_name(job.input), std::move(file), step);
  } catch (const Error& error) {
    throw Error(error.fault(), "{}", with_keys_for_flags(error.what(), settings));
  }
}

}  // namespace vatbake::bake
