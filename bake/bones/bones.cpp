#include "bake/bones/bones.h"

#include <nlohmann/json.hpp>

#include "bake/bones/solve.h"
#include "bake/job/clip_files.h"
#include "bake/job/describe.h"
#include "bake/job/ownership.h"
#include "bake/pack/pack.h"
#include "io/gltf/writer.h"
#include "io/model/hand_back.h"

namespace vatbake::bake {
namespace {

Model skeleton_with(const Model& model, std::span<const BakedClip> baked) {
  std::vector<Clip> clips;
  for (const BakedClip& each : baked) clips.push_back(each.before);
  return bare_skeleton(model, std::move(clips));
}

std::vector<io::OutputFile> encode(io::ModelFile file, io::Original original, SolvedClips solved,
                                   const BonesJob& job, const nlohmann::ordered_json& settings,
                                   Notes& notes) {
  std::vector<BakedClip>& baked = solved.clips;
  SkeletalRecord record{.guides = std::move(solved.guides)};
  io::NewClips added{.fps = 0, .has_springs = job.graph.vrm_springs};
  io::Bytes before = io::encode_glb(skeleton_with(file.model, baked));
  for (BakedClip& each : baked) {
    bake_constraints(file.constraints, file.model, each.record.fps, each.clip);
    added.clips.push_back(std::move(each.clip));
    record.clips.push_back(each.record);
    if (&each == baked.data())
      record.guides.insert(record.guides.end(), each.guides.begin(), each.guides.end());
    added.fps = std::max(added.fps, each.record.fps);
  }
  io::Bytes model =
      io::hand_back(std::move(original), std::move(file), std::move(added), job.output, notes);
  return skeletal_files(job.output, std::move(model), std::move(before), std::move(record),
                        settings);
}

bool removes_travel(const BonesJob& job) {
  return job.root_motion.value_or(sim::RootMotion::keep) != sim::RootMotion::keep;
}

/// This follows the solve, so that chains in world space have felt the travel.
void handle_root_motion(const BonesJob& job, const Model& model, std::span<BakedClip> clips,
                        Notes& notes) {
  const sim::Rig rig = sim::rig_of(model);
  for (BakedClip& each : clips) {
    ClipRecord& record = each.record;
    if (record.is_additive) continue;
    const sim::RootPath path(rig, each.clip);
    record.travel = path.travel();
    if (record.loops && !job.root_motion)
      sim::warn_of_travelling_loop(record.name, record.travel, notes);
    if (!removes_travel(job) || record.travel == Vec3(0)) continue;
    each.clip = path.removed_from(std::move(each.clip), record.fps);
    each.before = sim::RootPath(rig, each.before).removed_from(each.before, record.fps);
    if (job.root_motion != sim::RootMotion::extract) continue;
    for (const double time : frame_times(record.duration, record.fps))
      record.path.push_back(path.at(time));
  }
}

/// Not a stage, as it is quick and depends on the output's format.
io::Original original_for(const BonesJob& job, Context& context) {
  const ImportSettings& import = job.import;
  io::Original original = io::read_original(job.input, job.output, context.inputs);
  if (original.bytes.empty() ||
      (import.read.scale == 1 && import.read.up == io::UpAxis::from_file &&
       import.include.empty() && import.exclude.empty()))
    return original;
  context.notes.info(
      "rebuilt_model",
      "With --scale, --up, --include or --exclude, the output holds only the model's nodes, "
      "meshes, materials, skins and clips.");
  return {};
}

io::ModelFile decode_result(io::Bytes bytes, const io::Path& path, Notes& notes) {
  io::ModelFile file = io::decode_model(std::move(bytes), path, {}, notes);
  select_meshes(file.model, {}, notes);
  return file;
}

/// From the bytes of the result, so that the textures are those that `pack` would make of its file.
std::vector<io::Path> pack_result(const BonesJob& job, const io::Bytes& model,
                                  std::span<const ClipRecord> clips, Context& context) {
  PackJob next = job.pack;
  static_cast<Job&>(next) = {job.output,    job.texture_folder.value(), {}, job.seed, job.threads,
                             job.max_memory};
  next.sample.fps = next.sample.fps.value_or(clips[0].fps);
  if (!next.sample.root_motion)
    next.sample.root_motion = job.root_motion.value_or(sim::RootMotion::keep);
  std::vector<std::string> looping;
  for (const ClipRecord& clip : clips) {
    if (job.pack.sample.clips.empty()) next.sample.clips.push_back(clip.name);
    if (clip.loops) looping.push_back(clip.name);
  }
  if (!next.sample.looping_clips && !looping.empty()) next.sample.looping_clips = looping;
  return pack_model(next, run_stage(context, "decode", decode_result, model, job.output), context)
      .files;
}

BonesReport bake_bones(BonesJob job, Context& context) {
  check_paths(job);
  if (!is_output_model(job.output))
    throw Error(Fault::usage,
                "{}: the output's name must end in .glb or .fbx, or in .vrm for a VRM.",
                job.output.string());
  if (!job.pack.files.engines.empty() && !job.texture_folder)
    throw Error(Fault::usage, "--engine is for textures. Add --pack with a folder for them.");

  job.import.keep_helpers = true;  // the output keeps every mesh of the character
  const nlohmann::ordered_json settings = recorded_values(settings_of(job));
  auto file = run_stage(context, "read", read_animated, job.input, job.import, job.clip_files,
                        job.retarget);
  if (file->model.nodes.empty())
    throw Error(Fault::input, "{}: has no bones. Export it with its skeleton.", job.input.string());
  io::Original original = original_for(job, context);
  const auto graph = run_stage(context, "read side files", read_side_files, job.graph);
  const std::vector<io::Path> inputs = context.inputs.paths();
  if (context.rehearsal == nullptr) io::check_writable(job.output.parent_path());
  for (const io::Path& path : skeletal_paths(job.output)) check_ours(path, inputs);

  SolvedClips solved =
      run_stage(context, "solve", solve_clips, file, job.input, graph,
                !job.clip_files.empty() || job.root_motion, job.seed, job.max_memory)
          .take();
  // `pack` takes the travel out by itself, as it needs the path at its own frames.
  std::optional<io::Bytes> travelling;
  if (Notes said_below; job.texture_folder && removes_travel(job))
    travelling = std::move(encode(*file, original, solved, job, settings, said_below)[0].bytes);
  handle_root_motion(job, file->model, solved.clips, context.notes);
  BonesReport result;
  for (const BakedClip& each : solved.clips) result.clips.push_back(each.record);

  const std::vector<io::OutputFile> files = encode(std::move(file).take(), std::move(original),
                                                   std::move(solved), job, settings, context.notes);
  if (context.rehearsal != nullptr) {
    context.rehearsal->files = files;
    return result;
  }
  io::write_files(files, inputs);
  for (const io::OutputFile& written : files) result.files.push_back(written.path);
  if (job.texture_folder)
    result.texture_files =
        pack_result(job, travelling ? *travelling : files[0].bytes, result.clips, context);
  return result;
}

}  // namespace

BonesReport run_bones(BonesJob job, Context& context) {
  return run_job(bake_bones, std::move(job), context);
}

}  // namespace vatbake::bake
