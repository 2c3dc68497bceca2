#include "bake/cloth/job.h"

#include "bake/job/clip_files.h"
#include "bake/job/describe.h"
#include "sim/core/limits.h"

namespace vatbake::bake {

Settings settings_of(ShotSettings& shots) {
  using namespace codec;
  return {
      {"clips", "--clip", shots.clips, patterns(),
       "The clips in which the cloth is simulated. By default all of them."},
      {"loop", "--loop", shots.loop, boolean(),
       "Makes the cloth end as it starts, in place and in speed, in every clip in which the model "
       "itself does."},
      {"looping_clips", shots.looping_clips, or_auto(patterns()),
       "The clips that loop, if `loop` is off. By default those that end as they start."},
      {"frames", "--frames", shots.frames, whole<size_t>(2, frame_limit.most),
       "How many frames are baked of a model that has no clips."},
      {"fps", "--fps", shots.fps, or_auto(number(1, 240)),
       "How many frames are stored for each second. More shows faster flutter, and makes the "
       "result larger. By default the rate of the model's keys, or 30."},
  };
}

Settings settings_of(ClothJob& job) {
  using namespace codec;
  const Settings own{
      clip_files_setting(job.clip_files),
      {"bones", "--bones", job.bones, whole<size_t>(1, 256),
       "The most bones that the cloth gets, if the output is a model. More follow the simulation "
       "more closely."},
  };
  return joined(
      {job_settings(job,
                    "A folder for vertex textures, or a .glb or .fbx file for a model whose cloth "
                    "has bones."),
       with_flags(settings_of(job.garment),
                  {{"meshes", "--mesh"}, {"pin", "--pin"}, {"subdivide", "--subdivide"}}),
       with_flags(settings_of(job.physics), {{"fabric.kind", "--fabric"}, {"air.wind", "--wind"}}),
       settings_of(job.shots), own, settings_of(job.retarget),
       output_settings(job.files, job.pack)});
}

std::string cloth_reference() {
  return reference_section<sim::Wind>("[[wind]] of cloth") +
         reference_section<sim::Collider>("[[collider]] of cloth");
}

}  // namespace vatbake::bake
