#include "bake/bones/bones.h"

#include <nlohmann/json.hpp>
#include <set>

#include "bake/bones/graph.h"
#include "bake/bones/presets.h"
#include "bake/clip_choice.h"
#include "bake/clip_files.h"
#include "bake/format/write.h"
#include "bake/pack/pack.h"
#include "bake/source.h"
#include "io/csv.h"
#include "io/fbx_writer.h"
#include "io/glb_writer.h"
#include "sim/bones/dynamics.h"
#include "sim/scene/limits.h"
#include "sim/scene/parallel.h"

namespace vatbake::bake {
namespace {

constexpr double usual_duration = 4;  // s, of a clip made from nothing
constexpr double noticeable_blend = 0.1 * degree;

struct Named {
  std::string name;
  ClipPlan plan;
};

std::vector<ClipPlan> plan_clips(const BonesJob& job, const sim::Rig& rig, Notes& notes) {
  std::vector<NewClip> new_clips = job.new_clips;
  if (rig.clips.empty() && new_clips.empty()) {
    notes.info("no_clips",
               "The model has no clips, so this makes \"still\" from its rest pose. --clips-from "
               "adds some.");
    new_clips.push_back({"still"});
  }
  std::vector<Named> all;
  for (const NewClip& wanted : new_clips) {
    if (std::ranges::count(rig.clips, wanted.name, &Clip::name) +
            std::ranges::count(all, wanted.name, &Named::name) >
        0)
      throw Error(Fault::usage, "there is a clip \"{}\" already. Give the new one another name.",
                  wanted.name);
    Clip base = wanted.base.empty() ? Clip() : find_clip(rig, wanted.base);
    base.name = wanted.name;
    const double duration =
        wanted.duration.value_or(duration_of(base) > 0 ? duration_of(base) : usual_duration);
    all.push_back({wanted.name, {std::move(base), duration, 0, wanted.loops, true}});
  }
  if (all.empty() || !job.clips.empty()) {
    for (const Clip& clip : rig.clips) all.push_back({clip.name, {clip, duration_of(clip)}});
  }
  std::vector<std::string> names;
  for (const Named& each : all) names.push_back(each.name);
  check_patterns("looping_clips", job.looping_clips, names, notes);
  for (const GraphNode& node : job.nodes)
    check_patterns(node.where + ": clips", node.clips, names, notes);

  std::vector<ClipPlan> plans;
  for (auto& [name, plan] : picked_clips(std::move(all), job.clips)) {
    const double own_rate = key_rate(plan.source).value_or(0);
    plan.fps = job.fps.value_or(usual_fps(own_rate));
    plan.loops = plan.loops || job.loop || matches_any(job.looping_clips, name);
    enforce(frame_limit, static_cast<uint64_t>(plan.duration * plan.fps));
    check_memory(job, 3 * plan.duration * std::max(plan.fps, sim::simulation_rate) *
                          static_cast<double>(rig.names.size() * sizeof(Transform)));
    plans.push_back(std::move(plan));
  }
  return plans;
}

void complete_graph(BonesJob& job, const io::Springs& springs, const sim::Rig& rig, Notes& notes) {
  for (const std::string& chain : job.chains) job.nodes.push_back(tail_node(chain));
  if (job.vrm_springs && !springs.joints.empty()) {
    const size_t before = job.nodes.size();
    add_springs(springs, rig, job);
    notes.info("vrm_springs",
               fmt::format("Made {} of the VRM's spring bones.",
                           counted(job.nodes.size() - before, "node")),
               job.nodes.size() - before);
  }
  if (!job.nodes.empty() || !job.clip_files.empty() || !job.new_clips.empty()) return;
  const std::vector<std::string> chains = likely_chains(rig);
  throw Error(Fault::usage, "there is nothing to bake. Add --chain {}, or a job file with nodes.",
              chains.empty() ? "ROOT:TIP" : chains[0]);
}

sim::Signal recorded_signal(const Parameter& parameter) {
  std::vector<std::string> names =
      parameter.columns.empty() ? std::vector{parameter.name} : parameter.columns;
  if (names.size() != 1 && names.size() != 3)
    throw Error(Fault::usage,
                "parameter {} has {} columns. Name one for a number, or three for a point.",
                parameter.name, names.size());
  names.insert(names.begin(), parameter.time_column);
  const io::Bytes bytes = io::read_file(*parameter.csv);
  return blaming(parameter.csv->string(), [&] {
    const std::vector<std::vector<double>> rows = io::read_columns(bytes, names);
    sim::Signal signal{.is_point = names.size() == 4};
    for (const std::vector<double>& row : rows) {
      if (!signal.keys.empty() && row[0] - rows[0][0] < signal.keys.back().at)
        throw Error(Fault::input, "its time goes back to {:g} s. Sort it by {}.", row[0], names[0]);
      signal.keys.push_back({row[0] - rows[0][0],
                             signal.is_point ? Vec3(row[1], row[2], row[3]) : Vec3(row[1], 0, 0)});
    }
    return signal;
  });
}

void read_side_files(BonesJob& job, std::vector<io::Path>& inputs, Notes& notes) {
  for (Parameter& parameter : job.parameters) {
    if (parameter.csv) parameter.value = recorded_signal(parameter);
    if (parameter.csv) inputs.push_back(*parameter.csv);
  }
  if (!job.ground_file) return;
  const io::ModelFile file = io::read_model(*job.ground_file, {}, notes);
  Mesh whole;
  for (Part& part : parts_of(file.model)) append(whole, std::move(part.mesh));
  job.ground.mesh.emplace(whole);
  inputs.insert(inputs.end(), file.files.begin(), file.files.end());
}

/// Blender and some engines leave a bone that a clip does not key as the last clip had it. So what
/// the bake has newly keyed in one clip, it keys at rest in the others.
void key_alike(std::span<BakedClip> baked, std::span<const ClipPlan> plans, const Pose& rest) {
  const auto keys = [](const Clip& clip, size_t node, Property property) {
    return std::ranges::any_of(clip.tracks, [&](const Track& track) {
      return track.node == node && track.property == property;
    });
  };
  std::set<std::pair<size_t, Property>> added;
  for (size_t i = 0; i < baked.size(); ++i) {
    for (const Track& track : baked[i].clip.tracks) {
      if (!keys(plans[i].source, track.node, track.property))
        added.emplace(track.node, track.property);
    }
  }
  for (BakedClip& each : baked) {
    const std::set<double> ends{0, duration_of(each.clip)};
    for (const auto& [node, property] : added) {
      if (keys(each.clip, node, property)) continue;
      Track& track = each.clip.tracks.emplace_back(Track{node, property});
      for (const double time : ends) add_key(track, time, rest[node]);
    }
  }
}

void report(const ClipRecord& clip, Notes& notes) {
  for (const auto& [name, figures] : clip.nodes) {
    if (figures.capped_ticks > 0) {
      notes.warn("substep_cap",
                 fmt::format("{} in {}: {} wanted more substeps than solver.max_substeps. Raise "
                             "it, or see whether a "
                             "collider or a pin fights a limit.",
                             name, clip.name, counted(figures.capped_ticks, "step")),
                 figures.capped_ticks);
    }
    if (figures.blended > noticeable_blend) {
      notes.info("loop_blended",
                 fmt::format(
                     "{} in {} never repeats, so {:.2g}° was blended out. More damping settles it.",
                     name, clip.name, figures.blended / degree));
    }
  }
}

void drop_unused_meshes(Model& model) {
  std::map<size_t, size_t> new_index;
  std::vector<Mesh> kept;
  for (Node& node : model.nodes) {
    if (!node.mesh) continue;
    const auto [entry, is_new] = new_index.try_emplace(*node.mesh, kept.size());
    if (is_new) kept.push_back(std::move(model.meshes[*node.mesh]));
    node.mesh = entry->second;
  }
  model.meshes = std::move(kept);
  for (Clip& clip : model.clips) {
    std::erase_if(clip.tracks, [&](const Track& track) {
      return track.property == Property::morph && !model.nodes[track.node].mesh;
    });
  }
  std::erase_if(model.clips, [](const Clip& clip) { return clip.tracks.empty(); });
}

Model skeleton_with(const Model& model, std::span<const BakedClip> baked) {
  Model bare{model.nodes};
  for (Node& node : bare.nodes) node.mesh = node.skin = std::nullopt;
  for (const BakedClip& each : baked) bare.clips.push_back(each.before);
  drop_unused_meshes(bare);
  return bare;
}

std::array<io::Path, 3> output_paths(const io::Path& output) {
  return {output, io::Path(output) += ".before", manifest_beside(output)};
}

std::vector<io::OutputFile> encode(Model model, std::span<BakedClip> baked, SkeletalRecord record,
                                   const io::Path& output, const nlohmann::ordered_json& settings) {
  double fps = 0;
  io::Bytes before = io::encode_glb(skeleton_with(model, baked));
  for (BakedClip& each : baked) {
    const auto old = std::ranges::find(model.clips, each.clip.name, &Clip::name);
    (old == model.clips.end() ? model.clips.emplace_back() : *old) = std::move(each.clip);
    record.clips.push_back(each.record);
    if (&each == baked.data())
      record.guides.insert(record.guides.end(), each.guides.begin(), each.guides.end());
    fps = std::max(fps, each.record.fps);
  }
  drop_unused_meshes(model);
  const std::array paths = output_paths(output);
  std::vector<io::OutputFile> files{
      {paths[0], io::extension_of(output) == ".fbx" ? io::encode_fbx(std::move(model), fps)
                                                    : io::encode_glb(model)},
      {paths[1], std::move(before)}};
  record.files = {{"model", paths[0].filename().string()},
                  {"before", paths[1].filename().string()}};
  record.hashes = {{"model", io::hash_of(files[0].bytes)}, {"before", io::hash_of(files[1].bytes)}};
  files.push_back({paths[2], encode_record(record, settings)});
  return files;
}

std::vector<io::Path> pack_result(const BonesJob& job, std::span<const ClipRecord> clips,
                                  Notes& notes, const Progress& progress) {
  PackJob next = job.pack;
  static_cast<Job&>(next) = {job.output,    job.texture_folder.value(), {}, job.seed, job.threads,
                             job.max_memory};
  next.fps = next.fps.value_or(clips[0].fps);
  std::vector<std::string> looping;
  for (const ClipRecord& clip : clips) {
    if (job.pack.clips.empty()) next.clips.push_back(clip.name);
    if (clip.loops) looping.push_back(clip.name);
  }
  if (!next.looping_clips && !looping.empty()) next.looping_clips = looping;
  return run_pack(next, notes, progress).files;
}

}  // namespace

BonesReport run_bones(BonesJob job, Notes& notes, const Progress& progress) {
  check_paths(job);
  if (!is_output_model(job.output))
    throw Error(Fault::usage, "{}: the output's name must end in .glb or .fbx.",
                job.output.string());
  if (!job.pack.files.engines.empty() && !job.texture_folder)
    throw Error(Fault::usage, "--engine is for textures. Add --pack with a folder for them.");

  job.import.keep_helpers = true;  // all of a character comes through
  const nlohmann::ordered_json settings = recorded_values(bones_settings(job));
  io::ModelFile file = read_animated(job, job.clip_files, notes);
  if (file.model.nodes.empty())
    throw Error(Fault::input, "{}: has no bones. Export it with its skeleton.", job.input.string());
  read_side_files(job, file.files, notes);
  io::check_writable(job.output.parent_path());
  for (const io::Path& path : output_paths(job.output)) check_ours(path, file.files);

  const sim::Rig rig = sim::rig_of(file.model);
  const std::vector<ClipPlan> plans = blaming(job.input.string(), [&] {
    complete_graph(job, file.springs, rig, notes);
    return plan_clips(job, rig, notes);
  });
  SkeletalRecord record{.guides = guides_of(job, rig)};
  std::vector<BakedClip> baked(plans.size());
  progress("solve", 0);
  with_threads(job.threads, [&] {
    parallel_for(plans.size(), 1, [&](size_t i) { baked[i] = bake_clip(job, rig, plans[i]); });
  });
  key_alike(baked, plans, rig.rest);
  progress("solve", 1);

  BonesReport result;
  for (const BakedClip& each : baked) {
    for (const Note& note : each.notes.all) notes.add(note);
    report(result.clips.emplace_back(each.record), notes);
  }
  const std::vector<io::OutputFile> files =
      encode(std::move(file.model), baked, std::move(record), job.output, settings);
  io::write_files(files, file.files);
  for (const io::OutputFile& written : files) result.files.push_back(written.path);
  if (job.texture_folder) result.texture_files = pack_result(job, result.clips, notes, progress);
  return result;
}

}  // namespace vatbake::bake
