#include "bake/collapse.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "bake/collapse_plan.h"
#include "bake/format/write.h"
#include "bake/scenery.h"
#include "sim/scene/error.h"
#include "sim/scene/limits.h"
#include "sim/scene/names.h"
#include "sim/scene/parallel.h"

namespace vatbake::bake {
namespace {

constexpr double longest_fall = 15;  // s after the last release, when fitting

// Bytes. The sum is above the peak on each benchmark scene.
constexpr double at_least = 35e6;
constexpr double per_texel = 96;  // the motion, two textures and their files
constexpr double per_piece = 40'000;
constexpr double per_triangle = 900;

void check_fits(const CollapseJob& job, std::span<const Part> pieces) {
  const Layout layout = make_layout(pieces.size(), job.frames, job.pack.texture);
  const Texel size = job.pack.texture.power_of_two ? padded(layout.image_size(job.frames))
                                                   : layout.image_size(job.frames);
  check_memory(job, at_least + per_texel * static_cast<double>(size.x * size.y) +
                        per_piece * static_cast<double>(pieces.size()) +
                        per_triangle * static_cast<double>(triangle_count(pieces)));
}

/// Lets it run on until nothing more is due to happen, and all has died down.
void run_to_its_end(const CollapseJob& job, sim::Collapse& collapse) {
  double busy = static_cast<double>(collapse.collider_motion.frames) / job.fps;
  for (const std::optional<double>& time : collapse.releases)
    busy = std::max(busy, time.value_or(0));
  for (const sim::Blast& blast : job.controls.blasts) busy = std::max(busy, blast.time);
  collapse.frames =
      std::min<size_t>(frame_limit.most, static_cast<size_t>((busy + longest_fall) * job.fps));
  collapse.is_over = [&collapse, &job, busy](const Motion& motion) {
    return static_cast<double>(motion.frames) / motion.fps > busy + 0.3 &&
           has_died_down(collapse, job.ending, motion);
  };
}

/// The model's own colliders go after the pieces.
void add_colliders(const Scenery& scenery, std::vector<Part>& parts, Motion& motion) {
  const Motion pieces = std::exchange(motion, {motion.fps, motion.frames, motion.pivots});
  for (size_t frame = 0; frame < pieces.frames; ++frame) {
    for (size_t i = 0; i < pieces.pivots.size(); ++i)
      motion.placements.push_back(pieces.at(i, frame));
    for (size_t i = 0; i < scenery.own_colliders; ++i)
      motion.placements.push_back(placement_at(scenery.motion, i, static_cast<double>(frame)));
  }
  for (size_t i = 0; i < scenery.own_colliders; ++i) {
    motion.pivots.push_back(scenery.motion.pivots[i]);
    parts.push_back(scenery.colliders[i]);
  }
}

void fit(const CollapseJob& job, sim::Outcome& outcome, Notes& notes) {
  const bool clears =
      job.ending.debris == sim::Debris::sink || job.ending.debris == sim::Debris::shrink;
  const size_t spare =
      clears ? std::min(static_cast<size_t>(job.ending.duration * job.fps), job.frames - 2) : 0;
  const double pace =
      static_cast<double>(outcome.motion.frames - 1) / static_cast<double>(job.frames - spare - 1);
  notes.info("fitted",
             fmt::format("It took {} to die down, and now plays at {:.3g} times its speed.",
                         counted(outcome.motion.frames, "frame"), pace),
             outcome.motion.frames);
  retime(outcome, job.frames - spare, job.frames);
}

Bake collapse(const CollapseJob& job, Source& source, Scenery scenery, Notes& notes,
              const Progress& progress) {
  source = make_pieces(std::move(source), job, job.pieces, notes, progress);
  check_fits(job, source.parts);
  bind_sockets(scenery.sockets, source.parts);
  CollapsePlan plan = plan_collapse(job, source.parts, source.palette, notes);
  plan.collapse.colliders = scenery.bodies;
  plan.collapse.collider_motion = scenery.motion;
  if (job.ending.fits) run_to_its_end(job, plan.collapse);
  sim::Outcome outcome = sim::simulate(plan.collapse, progress);
  if (job.colliders.are_baked) add_colliders(scenery, source.parts, outcome.motion);
  if (job.ending.fits) fit(job, outcome, notes);
  clear_debris(plan.collapse, job.ending, outcome);
  check_ending(job, plan, outcome, notes);
  if (job.ending.trims) trim(plan.collapse, outcome);

  Bake bake = pack(std::move(source.parts), std::move(source.palette), outcome.motion, plan.stage,
                   job.pack);
  bake.events = thinned(std::move(outcome.events), job.event_count,
                        longest_side(bounds_of(plan.collapse.bodies)));
  bake.manifest.sockets = std::move(scenery.sockets);
  for (sim::Event& event : bake.events) event.position -= bake.manifest.origin;
  for (Socket& socket : bake.manifest.sockets) socket.position -= bake.manifest.origin;
  return bake;
}

}  // namespace

BakeReport run_collapse(CollapseJob job, Notes& notes, const Progress& progress) {
  check_paths(job);
  settle(job.files, job.pack, notes);
  Scenery scenery;
  Source source = read_with_scenery(job, scenery, notes);
  Destination destination{job.output, job.files.name.value_or(default_name(job.input)), job.files,
                          source.files};
  check_destination(destination);
  const size_t source_triangles = triangle_count(source.parts);
  Bake bake;
  with_threads(job.threads, [&] {
    bake = blaming(job.input.string(),
                   [&] { return collapse(job, source, std::move(scenery), notes, progress); });
  });
  destination.inputs = source.files;  // a fracture may have read an image
  BakeReport report = write_bake(bake, recorded_values(collapse_settings(job)), destination, notes);
  report.source_triangles = source_triangles;
  return report;
}

}  // namespace vatbake::bake
