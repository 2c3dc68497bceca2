#include "bake/cloth/cloth.h"

#include <nlohmann/json.hpp>

#include "bake/cloth/simulate.h"
#include "bake/format/skeletal.h"
#include "bake/job/clip_files.h"
#include "bake/job/describe.h"
#include "bake/job/ownership.h"
#include "bake/pack/pack.h"
#include "io/gltf/writer.h"
#include "io/model/hand_back.h"
#include "sim/cloth/rigging.h"

namespace vatbake::bake {
namespace {

sim::Garment garment_of(io::ModelFile file, const sim::GarmentSettings& settings, Notes& notes) {
  check_size(bounds_of(parts_of(file.model)), notes);
  return sim::make_garment(std::move(file.model), settings, notes);
}

std::vector<sim::ClothReport> reports_of(std::span<const sim::ClothTake> takes) {
  std::vector<sim::ClothReport> reports;
  for (const sim::ClothTake& take : takes) reports.push_back(take.report);
  return reports;
}

/// The whole model goes into the textures, so that one draw shows a flag with its pole.
Sampled sample_cloth(const sim::Garment& garment, const SimulatedCloth& cloth,
                     const SampleLimits& limits) {
  const sim::MeshCarrier carrier(garment.sheet, garment.visible.mesh);
  const Model& model = garment.model;
  std::vector<const std::vector<Vec3>*> frames;
  for (const sim::ClothTake& take : cloth.takes) {
    for (const std::vector<Vec3>& frame : take.frames) frames.push_back(&frame);
  }
  const auto mesh_at = [&](size_t frame) {
    const sim::Moment& now = cloth.timeline.moments[frame];
    const std::vector<Mat4> world = world_transforms(model, *now.clip, now.time);
    Mesh whole = carrier.mesh_at(*frames[frame]);
    for (size_t node = 0; node < model.nodes.size(); ++node) {
      if (model.nodes[node].mesh && std::ranges::count(garment.nodes, node) == 0)
        append(whole,
               deformed(model, node, world, morph_weights(model, *now.clip, node, now.time)));
    }
    return whole;
  };
  Sampled sampled = sample_vertices(limits, mesh_at, cloth.timeline);
  sampled.followers.palette = model.palette;
  sampled.cloth = reports_of(cloth.takes);
  return sampled;
}

struct RiggedCloth {
  Model model;
  std::vector<sim::ClothReport> reports;
  size_t bones = 0;
};

RiggedCloth rig_cloth(const sim::Garment& garment, SimulatedCloth cloth, size_t most_bones) {
  const sim::MeshCarrier carrier(garment.sheet, garment.visible.mesh);
  Model model = with_cloth_bones(garment, carrier, cloth.shots, cloth.takes, most_bones);
  const Clip& before = *cloth.shots[0].clip;
  const size_t tracks = std::ranges::find(model.clips, before.name, &Clip::name)->tracks.size();
  return {std::move(model), reports_of(cloth.takes), (tracks - before.tracks.size()) / 2};
}

/// The model, the clips as they came in, and the manifest.
std::vector<io::OutputFile> model_files(const ClothJob& job, const nlohmann::ordered_json& settings,
                                        Model model, const SimulatedCloth& cloth,
                                        std::vector<sim::ClothReport> reports, Notes& notes) {
  SkeletalRecord record{.cloth = std::move(reports)};
  for (const sim::Shot& shot : cloth.shots) {
    const double duration = shot.step * static_cast<double>(shot.frames - (shot.loops ? 0 : 1));
    record.clips.push_back({shot.clip->name, duration, cloth.timeline.fps, shot.loops});
  }
  io::Bytes before = io::encode_glb(bare_skeleton(model, *cloth.clips));
  io::Bytes after =
      io::hand_back({}, {std::move(model)}, {.fps = cloth.timeline.fps}, job.output, notes);
  return skeletal_files(job.output, std::move(after), std::move(before), std::move(record),
                        settings);
}

PackJob packing_job(const ClothJob& job) {
  PackJob packing{job};
  packing.sample.mode = Mode::vertex;
  packing.pack = job.pack;
  packing.files = job.files;
  return packing;
}

/// What the settings alone rule out, so that nobody waits for a result that cannot be kept.
void check_output(ClothJob& job, Context& context) {
  if (job.files.format == Format::sidefx)
    throw Error(Fault::usage, "--format sidefx holds only rigid pieces, and no cloth. Drop it.");
  if (io::extension_of(job.output) == ".vrm")
    throw Error(Fault::usage, "{}: cloth cannot write a VRM. Name it .glb.", job.output.string());
  if (!is_output_model(job.output)) return resolve_output(job.files, job.pack, context.notes);
  if (!job.files.engines.empty()) {
    throw Error(
        Fault::usage,
        "--engine is for textures. Name a folder in -o, or give this output to `vatbake pack`.");
  }
}

void check_cloth_destination(const ClothJob& job, Context& context) {
  if (context.rehearsal != nullptr) return;
  const std::vector<io::Path> inputs = context.inputs.paths();
  if (!is_output_model(job.output)) {
    return check_destination(
        {job.output, job.files.name.value_or(default_name(job.input)), job.files, inputs},
        job.pack.texture.precision);
  }
  io::check_writable(job.output.parent_path());
  for (const io::Path& path : skeletal_paths(job.output)) check_ours(path, inputs);
}

ClothResult bake_cloth(ClothJob job, Context& context) {
  check_paths(job);
  check_output(job, context);
  const nlohmann::ordered_json settings = recorded_values(settings_of(job));
  auto file = run_stage(context, "read", read_animated, job.input, job.import, job.clip_files,
                        job.retarget);
  check_cloth_destination(job, context);
  const auto garment = blaming_input(
      job, [&] { return run_stage(context, "proxy", garment_of, std::move(file), job.garment); });
  const auto cloth = blaming_input(job, [&] {
    return run_stage(context, "simulate", simulate_clips, garment, job.shots, job.physics, job.seed,
                     job.max_memory);
  });
  ClothResult result{reports_of(cloth->takes), garment->sheet.points.size()};

  if (!is_output_model(job.output)) {
    const PackJob packing = packing_job(job);
    auto sampled = blaming_input(job, [&] {
      return run_stage(context, "sample", sample_cloth, garment, cloth, limits_of(packing));
    });
    result.textures =
        write_sampled(packing, default_name(job.input), std::move(sampled), settings, context);
    return result;
  }
  RiggedCloth rigged = blaming_input(
      job, [&] { return run_stage(context, "fit", rig_cloth, garment, cloth, job.bones).take(); });
  result.clips = rigged.reports;
  result.bones = rigged.bones;
  std::vector<io::OutputFile> files =
      model_files(job, settings, std::move(rigged.model), *cloth, result.clips, context.notes);
  for (const io::OutputFile& each : files) result.files.push_back(each.path);
  if (context.rehearsal != nullptr) {
    context.rehearsal->files = std::move(files);
  } else {
    io::write_files(files, context.inputs.paths());
  }
  return result;
}

}  // namespace

ClothResult run_cloth(ClothJob job, Context& context) {
  return run_job(bake_cloth, std::move(job), context);
}

}  // namespace vatbake::bake
