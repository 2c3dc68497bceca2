#include "bake/collapse/collapse.h"

#include <nlohmann/json.hpp>

#include "bake/collapse/chips.h"
#include "bake/collapse/presets.h"
#include "bake/collapse/take.h"
#include "bake/job/describe.h"
#include "io/os/system.h"
#include "sim/structure/bonds.h"

namespace vatbake::bake {
namespace {

// Bytes of memory. The sum is above the peak on each benchmark scene.
constexpr double at_least = 35e6;
constexpr double per_texel = 96;  // the motion, two textures and their files
constexpr double per_piece = 40'000;
constexpr double per_triangle = 900;

void check_fits(const CollapseJob& job, size_t pieces, size_t triangles) {
  const std::vector<ClipRange> stages = clips_of(job.motion.damage, job.motion.frames);
  const size_t frames =
      stages.empty() ? job.motion.frames : stages.back().first + stages.back().frames;
  const Texel used = make_layout(pieces + job.chips, frames, job.pack.texture).image_size(frames);
  const Texel size = job.pack.texture.power_of_two ? padded(used) : used;
  check_memory(job.max_memory, at_least + per_texel * static_cast<double>(size.x * size.y) +
                                   per_piece * static_cast<double>(pieces) +
                                   per_triangle * static_cast<double>(triangles));
}

std::vector<Model> read_models(const std::vector<io::Path>& paths, const ImportSettings& import,
                               io::Inputs& inputs, Notes& notes) {
  std::vector<Model> models;
  for (const io::Path& path : paths)
    models.push_back(io::read_model(path, import.read, inputs, notes).model);
  return models;
}

std::vector<Body> make_hulls(const Pieces& pieces, const sim::CollisionSettings& settings,
                             Notes& notes) {
  return sim::make_bodies(pieces.parts, settings, notes);
}

std::vector<Bond> make_bonds(const Pieces& pieces, bool are_needed) {
  return are_needed ? sim::find_bonds(pieces.parts) : std::vector<Bond>();
}

/// All that comes from files.
struct CollapseInput {
  Staged<Scenery> scenery;
  PieceInput pieces;
  std::optional<Staged<Take>> take;
};

/// Fills in the settings that depend on the model.
CollapseInput read_collapse(CollapseJob& job, Context& context) {
  auto file = read_input(job, context);
  const auto others =
      run_stage(context, "read colliders", read_models, job.scenery.collider_files, job.import);
  auto scenery = blaming_input(job, [&] {
    return run_stage(context, "scenery", make_scenery, file, others, job.scenery, job.motion.fps,
                     job.collision.tolerance);
  });
  auto source = select_source(std::move(file), job, job.scenery.collider_nodes, context);
  apply_preset(job, *source);
  resolve_stages(job);
  std::optional<Staged<Take>> take;
  if (job.lock) {
    take = run_stage(context, "read take", read_take, *job.lock,
                     prop_names(*scenery, job.motion.all(&sim::ProjectileSettings::projectiles)));
    adopt_settings(**take, job, context.notes);
  }
  for (const sim::Removal& removal : job.motion.all(&sim::RemovalSettings::removals))
    std::ranges::copy(removal.names, std::back_inserter(job.pieces.apart));
  return {std::move(scenery), read_piece_input(std::move(source), job, job.pieces, true, context),
          std::move(take)};
}

StagedBuilding make_building(const CollapseJob& job, CollapseInput& input, Context& context) {
  auto pieces = make_pieces(input.pieces, job, job.pieces, context);
  check_fits(job, pieces->parts.size(), triangle_count(pieces->parts));
  auto bodies = run_stage(context, "hulls", make_hulls, pieces, job.collision);
  if (input.take && !fits_take(**input.take, job, *pieces, *bodies)) {
    pieces = run_stage(context, "take's pieces", pieces_of_take, *input.take);
    bodies = run_stage(context, "take's hulls", make_hulls, pieces, job.collision);
  }
  const bool lists_cracks =
      job.events.count > 0 && std::ranges::count(job.events.kinds, EventKind::crack) > 0;
  auto bonds =
      run_stage(context, "bonds", make_bonds, pieces,
                job.chips > 0 || lists_cracks || job.motion.force<sim::StructureSettings>().is_on);
  auto substances = run_stage(context, "substances", substances_of, pieces, job.rules,
                              job.rules.empty() ? "" : job.pieces.dress.material);
  return {std::move(pieces), std::move(bodies), std::move(bonds), std::move(substances),
          input.scenery};
}

/// A finished motion, and the chips that have columns in it.
struct Action {
  Staged<sim::Outcome> outcome;
  Staged<sim::Chips> chips;
};

uint64_t motion_seed_of(const CollapseJob& job) {
  return job.motion_seed.value_or(job.seed);
}

Staged<sim::Chips> new_chips(const CollapseJob& job, const StagedBuilding& staged,
                             const Staged<sim::Outcome>& outcome, Context& context) {
  return run_stage(context, "chips", break_off_chips, staged.pieces, staged.bodies, staged.bonds,
                   outcome, staged.scenery, job.motion, job.chips, motion_seed_of(job));
}

Action simulated(const CollapseJob& job, const StagedBuilding& staged, Context& context) {
  const sim::RunOptions options{motion_seed_of(job), job.events.count > 0, calm_speed(job.ending),
                                job.ending.debris == sim::Debris::settle};
  auto outcome = run_stage(context, "simulate", simulate_pieces, staged, job.motion, options);
  const auto chips = new_chips(job, staged, outcome, context);
  return {run_stage(context, "finish", finish_collapse, std::move(outcome), staged.bodies, chips,
                    staged.scenery, job.motion, job.ending),
          chips};
}

Action locked(const CollapseJob& job, const Staged<Take>& take, const StagedBuilding& staged,
              Context& context) {
  auto outcome =
      run_stage(context, "take", outcome_of_take, take, staged, job.motion, job.events.count);
  const bool are_kept = keeps_chips(*take, job.chips);
  const auto chips = are_kept ? run_stage(context, "take's chips", chips_of_take, take)
                              : new_chips(job, staged, outcome, context);
  return {run_stage(context, "finish take", finish_take, std::move(outcome), take, chips, are_kept,
                    staged.scenery, job.ending),
          chips};
}

Staged<Bake> bake_collapse(const CollapseJob& job, CollapseInput input, Context& context) {
  StagedBuilding staged = make_building(job, input, context);
  auto [outcome, chips] =
      input.take ? locked(job, *input.take, staged, context) : simulated(job, staged, context);
  if (job.revise.is_on())
    outcome = run_stage(context, "revise", revise_collapse, std::move(outcome), staged, chips,
                        job.motion, job.ending, job.revise, motion_seed_of(job));
  auto events = run_stage(context, "events", events_of, outcome, staged, job.events);
  Staged<Pieces> pieces = StagedBuilding(std::move(staged)).pieces;  // the hulls are freed here
  io::give_back_freed_memory();
  auto dressed = run_stage(context, "dress", dress, std::move(pieces), job.pieces.dress,
                           input.pieces.inside_image, job.seed);
  auto bake = run_stage(context, "encode", encode_collapse, std::move(dressed), outcome,
                        std::move(events), chips, input.scenery,
                        job.motion.all(&sim::ProjectileSettings::projectiles), job.pack);
  if (job.rubble.is_on)
    bake = run_stage(context, "rubble", with_rubble, std::move(bake), job.rubble);
  return reduce(std::move(bake), job.files, context);
}

BakeReport collapse_model(CollapseJob job, Context& context) {
  check_paths(job);
  resolve_output(job.files, job.pack, context.notes);
  if (job.pieces.count) check_fits(job, *job.pieces.count, 0);
  CollapseInput input = read_collapse(job, context);
  const Destination destination{job.output, job.files.name.value_or(default_name(job.input)),
                                job.files, context.inputs.paths()};
  if (context.rehearsal == nullptr) check_destination(destination, job.pack.texture.precision);

  const size_t source_triangles = triangle_count(input.pieces.source->parts);
  const auto bake =
      blaming_input(job, [&] { return bake_collapse(job, std::move(input), context); });
  if (context.rehearsal != nullptr) {
    *context.rehearsal = {std::make_shared<Bake>(*bake), {}, current_values(settings_of(job))};
    return {};
  }
  BakeReport report =
      write_bake(*bake, recorded_values(settings_of(job)), destination, context.notes);
  report.source_triangles = source_triangles;
  return report;
}

}  // namespace

std::string preset_job_file(CollapseJob job, Context& context) {
  std::vector<std::string> keys =
      apply_preset(job, *select_source(read_input(job, context), job, {}, context));
  std::ranges::copy(job.given, std::back_inserter(keys));
  // Its values stand in its place, so that deleting one gives the usual default.
  std::erase_if(keys, [](const std::string& key) { return key == "preset" || key == "toward"; });
  job.preset = {};
  return job_template("collapse", settings_of(job), keys);
}

BakeReport run_collapse(CollapseJob job, Context& context) {
  return run_job(collapse_model, std::move(job), context);
}

}  // namespace vatbake::bake
