#include "bake/tune/rehearse.h"

#include "bake/bones/bones.h"
#include "bake/cloth/cloth.h"
#include "bake/collapse/collapse.h"
#include "bake/job/job_text.h"
#include "bake/pack/pack.h"
#include "bake/preview/skeletal.h"

namespace vatbake::bake {
namespace {

void run_any(const AnyJob& job, Context& context) {
  if (const auto* collapse = std::get_if<CollapseJob>(&job))
    std::ignore = run_collapse(*collapse, context);
  if (const auto* fracture = std::get_if<FractureJob>(&job))
    std::ignore = run_fracture(*fracture, context);
  if (const auto* packing = std::get_if<PackJob>(&job)) std::ignore = run_pack(*packing, context);
  if (const auto* bones = std::get_if<BonesJob>(&job)) std::ignore = run_bones(*bones, context);
  if (const auto* cloth = std::get_if<ClothJob>(&job)) std::ignore = run_cloth(*cloth, context);
}

/// The pieces of a fracture drift apart and close again, so that the cuts can be seen.
Bake parting(const io::OutputFile& file) {
  constexpr size_t frames = 120;
  constexpr double widest = 0.45;  // of a piece's distance from the middle
  Notes notes;
  Model model = io::decode_model(file.bytes, file.path, {}, notes).model;
  std::vector<Part> parts = parts_of(model);
  const Box3 bounds = bounds_of(parts);
  const Vec3 base(bounds.center().x, bounds.min.y, bounds.center().z);
  Motion motion{.frames = frames, .clips = {{"apart", 0, frames, true}}};
  for (const Part& part : parts) motion.pivots.push_back(bounds_of(part.mesh.positions).center());
  for (size_t frame = 0; frame < frames; ++frame) {
    const double share = eased(static_cast<double>(std::min(frame, frames - frame)) - 5, 35);
    for (const Vec3& pivot : motion.pivots)
      motion.placements.push_back({Vec3f((pivot - base) * (widest * share))});
  }
  return pack(std::move(parts), std::move(model.palette), motion, {}, {});
}

}  // namespace

Rehearsed rehearse(const Draft& draft, const std::optional<Camera>& camera, Context& context) {
  const OpenDraft open(draft, context.inputs);
  Rehearsal made;
  Context rehearsing = context;
  rehearsing.rehearsal = &made;
  run_any(open.job, rehearsing);
  const std::string title = draft.path.filename().string();
  if (made.bake) return {show_of(std::move(*made.bake), title, camera), std::move(made.chosen)};
  if (std::holds_alternative<FractureJob>(open.job))
    return {show_of(parting(made.files[0]), title, camera)};
  const auto read = [&](const io::Path& path) {
    return std::ranges::find(made.files, path.filename(),
                             [](const io::OutputFile& file) { return file.path.filename(); })
        ->bytes;
  };
  return {show_of(load_skeletal(made.files.back().path, read), {}, camera)};
}

void perform(const Draft& draft, Context& context) {
  run_any(OpenDraft(draft, context.inputs).job, context);
}

Draft lock_take(Draft draft, Context& context) {
  OpenDraft open(draft, context.inputs);
  auto* job = std::get_if<CollapseJob>(&open.job);
  if (job == nullptr) throw Error(Fault::usage, "Only a collapse has takes to lock.");
  check_paths(*job);
  const io::Path takes = job->output / "takes";
  for (int number = 1; number == 1 || std::filesystem::exists(job->output); ++number)
    job->output = takes / fmt::format("take_{}", number);
  job->files = {job->files.name};  // a take needs no kits, and is in our own format
  run_any(open.job, context);
  const io::Path from_job =
      io::full_path(job->output).lexically_proximate(io::full_path(draft.path).parent_path());
  draft.text =
      with_setting(std::move(draft.text), "lock", Value{.text = from_job.generic_string()});
  draft.text = with_setting(std::move(draft.text), "redo", std::nullopt);
  return draft;
}

}  // namespace vatbake::bake
