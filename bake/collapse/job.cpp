#include "bake/collapse/job.h"

#include "bake/job/describe.h"
#include "sim/core/limits.h"

namespace vatbake::bake {

Settings settings_of(PresetSettings& preset) {
  using namespace codec;
  return {
      {"preset", "--preset", preset.kind,
       or_none(choice<Preset>({"crumble", "implode", "topple", "explode", "breach", "shatter"})),
       "Chooses the settings of a whole collapse, scaled to the model. Any setting that you give "
       "wins."},
      {"toward", "--toward", preset.toward, or_auto(bearing()),
       "The way that a preset falls or is hit. By default a blow goes toward -z, into the front, "
       "and a "
       "model topples toward +x, but a wall always takes it on its face."},
  };
}

Settings settings_of(CollapseJob& job) {
  const Settings takes{
      {"motion_seed", "--motion-seed", job.motion_seed,
       codec::or_auto(codec::whole<uint64_t>(0, 4'294'967'295)),
       "Gives another take with the same pieces. By default the motion follows the seed."},
      Setting("lock", "--lock", job.lock, codec::or_none(codec::path()),
              "An approved bake of the same pieces, whose motion is kept exactly. The job then "
              "changes only its looks, its files and the pieces that it redoes or edits.")
          .unrecorded()};
  const Settings rules{
      {"chips", "--chips", job.chips, codec::whole<size_t>(0, piece_limit.most),
       "Adds this many small chips beyond the pieces. They break from edges where pieces part or "
       "land, cost six triangles each, and do not change how the pieces move."},
      Setting("piece", job.rules, codec::list_of(codec::table_of<PieceRule>()),
              "Rules that give some pieces their own density, friction or bounce, by name or by "
              "material. Later rules win.")
          .shown_as("[[piece]]\nmaterials = \"wood\"\ndensity = 0.3\nbounce = 0.2")};
  const Settings all = with_flags(
      joined({job_settings(job, "The folder for the bake."), settings_of(job.preset),
              settings_of(job.pieces), settings_of(job.motion), rules, settings_of(job.collision),
              settings_of(job.scenery), settings_of(job.ending), takes, settings_of(job.revise),
              settings_of(job.events), settings_of(job.rubble),
              output_settings(job.files, job.pack)}),
      {{"frames", "--frames"},
       {"fps", "--fps"},
       {"sweep.direction", "--sweep"},
       {"sweep.pin", "--pin"},
       {"kick.strength", "--kick"},
       {"release.support", "--support"},
       {"structure.on", "--structure"},
       {"remove", "--remove"},
       {"glue.size", "--glue"},
       {"physics.gravity_scale", "--gravity-scale"},
       {"physics.quality", "--quality"},
       {"physics.skip_hidden", "--skip-hidden"},
       {"floor.kind", "--floor"},
       {"floor.ground_level", "--ground-level"},
       {"ending.fit", "--fit"},
       {"ending.debris", "--debris"},
       {"ending.trim", "--trim"},
       {"redo", "--redo"},
       {"events.count", "--events"}});
  return noting(all, job.given);
}

void resolve_stages(CollapseJob& job) {
  if (!job.lock && !job.revise.redo.empty())
    throw Error(Fault::usage, "--redo changes an approved take. Name that with --lock.");
  if (job.rubble.is_on && job.files.format == Format::sidefx)
    throw Error(Fault::usage, "--format sidefx has no place for rubble. Drop one of the two.");
  const bool has_stages = !job.motion.damage.empty();
  if (!has_stages && !job.rubble.is_on) return;
  if (!job.given.contains("floor.kind")) job.motion.floor.kind = sim::FloorKind::ground;
  if (!job.given.contains("ending.debris")) job.ending.debris = sim::Debris::settle;
  if (!has_stages) return;

  auto& sweep = job.motion.force<sim::SweepSettings>();
  if (!job.given.contains("sweep.direction")) sweep.direction = sim::SweepDirection::none;
  const std::array<std::pair<bool, const char*>, 5> blows{
      {{is_on(sweep), "sweep"},
       {!job.motion.force<sim::BlastSettings>().blasts.empty(), "blast"},
       {!job.motion.force<sim::ProjectileSettings>().projectiles.empty(), "projectile"},
       {!job.motion.force<sim::RemovalSettings>().removals.empty(), "remove"},
       {job.motion.force<sim::FellingSettings>().toward.has_value(), "fell"}}};
  for (const auto& [is_given, key] : blows) {
    if (is_given)
      throw Error(Fault::usage,
                  "With [[damage]], each blow belongs to a stage. Move `{}` into one{}.", key,
                  job.preset.kind ? ", and drop --preset" : "");
  }
  if (job.ending.fits || job.ending.trims)
    throw Error(Fault::usage,
                "Each stage of [[damage]] fits its own frames. Drop --fit and --trim.");
  // Or what a blow leaves would hang in the air.
  if (!job.given.contains("structure.on") && !job.given.contains("release.support"))
    job.motion.force<sim::StructureSettings>().is_on = true;
}

std::string collapse_reference() {
  return reference_section<CutSettings>("`[[cut]]`") +
         reference_section<sim::BoxKey>("A key of `[[sweep.box]]`") +
         reference_section<sim::SweepSphere>("`[[sweep.sphere]]`") +
         reference_section<sim::Blast>("`[[blast]]`") +
         reference_section<sim::Removal>("`[[remove]]`") +
         reference_section<sim::Projectile>("`[[projectile]]`") +
         reference_section<sim::Wind>("`[[wind]]`") +
         reference_section<sim::Collider>("`[[collider]]`") +
         reference_section<PieceRule>("`[[piece]]`") +
         reference_section<sim::Damage>("`[[damage]]`") +
         reference_section<sim::Edit>("`[[edit]]`") +
         reference_section<sim::KeepOut>("`[[keep_out]]`");
}

}  // namespace vatbake::bake
