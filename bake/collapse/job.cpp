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
       "The way that a preset falls or is hit. By default +z for a model that is thin along z, and "
       "otherwise +x."},
  };
}

Settings settings_of(CollapseJob& job) {
  const Settings rules{
      {"chips", "--chips", job.chips, codec::whole<size_t>(0, piece_limit.most),
       "Adds this many small chips beyond the pieces. They break from edges where pieces part or "
       "land, cost six triangles each, and do not change how the pieces move."},
      Setting("piece", job.rules, codec::list_of(codec::table_of<PieceRule>()),
              "Rules that give some pieces their own density, friction or bounce, by name or by "
              "material. Later rules win.")
          .shown_as("[[piece]]\nmaterials = \"wood\"\ndensity = 0.3\nbounce = 0.2")};
  const Settings all =
      with_flags(joined({job_settings(job, "The folder for the bake."), settings_of(job.preset),
                         settings_of(job.pieces), settings_of(job.motion), rules,
                         settings_of(job.collision), settings_of(job.scenery),
                         settings_of(job.finish), output_settings(job.files, job.pack)}),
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
                  {"ending.trim", "--trim"}});
  return noting(all, job.given);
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
         reference_section<PieceRule>("`[[piece]]`");
}

}  // namespace vatbake::bake
