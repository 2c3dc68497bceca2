#include "bake/collapse/collapse.h"

#include <nlohmann/json.hpp>

#include "bake/collapse/chips.h"
#include "bake/collapse/presets.h"
#include "bake/job/describe.h"
#include "sim/structure/bonds.h"

namespace vatbake::bake {
namespace {

// Bytes of memory. The sum is above the peak on each benchmark scene.
constexpr double at_least = 35e6;
constexpr double per_texel = 96;  // the motion, two textures and their files
constexpr double per_piece = 40'000;
constexpr double per_triangle = 900;

void check_fits(const CollapseJob& job, std::span<const Part> pieces) {
  const size_t frames = job.motion.frames;
  const Texel used =
      make_layout(pieces.size() + job.chips, frames, job.pack.texture).image_size(frames);
  const Texel size = job.pack.texture.power_of_two ? padded(used) : used;
  check_memory(job.max_memory, at_least + per_texel * static_cast<double>(size.x * size.y) +
                                   per_piece * static_cast<double>(pieces.size()) +
                                   per_triangle * static_cast<double>(triangle_count(pieces)));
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

Bake encode_collapse(Dressed pieces, const sim::Outcome& outcome, const sim::Chips& chips,
                     const Scenery& scenery, const sim::ProjectileSettings& projectiles,
                     const PackSettings& settings) {
  std::vector<Socket> sockets = scenery.sockets;
  bind_sockets(sockets, pieces.parts);
  std::ranges::move(dressed_chips(chips, pieces.parts), std::back_inserter(pieces.parts));
  add_props(scenery, projectiles, outcome.thrown.pivots, pieces);
  Bake bake = pack(std::move(pieces.parts), std::move(pieces.palette), outcome.motion,
                   outcome.backdrop, settings);
  bake.events = outcome.events;
  bake.manifest.sockets = std::move(sockets);
  for (Event& event : bake.events) event.position -= bake.manifest.origin;
  for (Socket& socket : bake.manifest.sockets) socket.position -= bake.manifest.origin;
  return bake;
}

/// All that comes from files.
struct CollapseInput {
  Staged<Scenery> scenery;
  PieceInput pieces;
};

/// Fills in the settings that depend on the model.
CollapseInput read_collapse(CollapseJob& job, Context& context) {
  auto file = read_input(job, context);
  const auto others =
      run_stage(context, "read colliders", read_models, job.scenery.collider_files, job.import);
  auto scenery = run_job(job, context, [&] {
    return run_stage(context, "scenery", make_scenery, file, others, job.scenery, job.motion.fps,
                     job.collision.tolerance);
  });
  auto source = select_source(std::move(file), job, job.scenery.collider_nodes, context);
  apply_preset(job, *source);
  for (const sim::Removal& removal : job.motion.force<sim::RemovalSettings>().removals)
    std::ranges::copy(removal.names, std::back_inserter(job.pieces.apart));
  return {std::move(scenery), read_piece_input(std::move(source), job, job.pieces, true, context)};
}

Staged<Bake> bake_collapse(const CollapseJob& job, CollapseInput input, Context& context) {
  auto pieces = make_pieces(input.pieces, job, job.pieces, context);
  check_fits(job, pieces->parts);
  const auto bodies = run_stage(context, "hulls", make_hulls, pieces, job.collision);
  const auto bonds = run_stage(context, "bonds", make_bonds, pieces,
                               job.chips > 0 || job.motion.force<sim::StructureSettings>().is_on);
  const auto substances = run_stage(context, "substances", substances_of, pieces, job.rules,
                                    job.rules.empty() ? "" : job.pieces.dress.material);
  const sim::RunOptions options{job.seed, job.finish.event_count > 0, calm_speed(job.finish.ending),
                                job.finish.ending.debris == sim::Debris::settle};
  auto outcome = run_stage(context, "simulate", simulate_pieces, pieces, bodies, bonds, substances,
                           input.scenery, job.motion, options);
  const auto chips = run_stage(context, "chips", break_off_chips, pieces, bodies, bonds, outcome,
                               input.scenery, job.motion, job.chips, job.seed);
  outcome = run_stage(context, "finish", finish_collapse, std::move(outcome), bodies, chips,
                      input.scenery, job.motion, job.finish);
  auto dressed = run_stage(context, "dress", dress, std::move(pieces), job.pieces.dress,
                           input.pieces.inside_image, job.seed);
  return run_stage(context, "encode", encode_collapse, std::move(dressed), outcome, chips,
                   input.scenery, job.motion.force<sim::ProjectileSettings>(), job.pack);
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
  check_paths(job);
  resolve_output(job.files, job.pack, context.notes);
  CollapseInput input = read_collapse(job, context);
  const Destination destination{job.output, job.files.name.value_or(default_name(job.input)),
                                job.files, context.inputs.paths()};
  check_destination(destination, job.pack.texture.precision);

  const size_t source_triangles = triangle_count(input.pieces.source->parts);
  const auto bake =
      run_job(job, context, [&] { return bake_collapse(job, std::move(input), context); });
  BakeReport report =
      write_bake(*bake, recorded_values(settings_of(job)), destination, context.notes);
  report.source_triangles = source_triangles;
  return report;
}

}  // namespace vatbake::bake
