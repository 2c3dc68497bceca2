#include "bake/pack/job.h"

#include "bake/job/clip_files.h"
#include "bake/job/file_codecs.h"

namespace vatbake::bake {

Settings settings_of(SampleSettings& sample) {
  using namespace codec;
  return {
      {"mode", "--mode", sample.mode, or_auto(choice<Mode>({mode_names.begin(), mode_names.end()})),
       "What each column of the textures follows: an object, a distinct vertex or a bone. By "
       "default the first of rigid, bone and vertex that plays the animation exactly."},
      {"clips", "--clip", sample.clips, patterns(),
       "The clips to pack, in the order in which they are stored. By default all of them."},
      {"combine_clips", sample.combines_clips, or_auto(boolean()),
       "Plays all the clips at once, as one clip. By default this is done if no clips are named "
       "and no two move the same node, as when each object has its own clip."},
      {"looping_clips", sample.looping_clips, or_auto(patterns()),
       "The clips that loop. A looping clip does not store its end frame, which repeats its first. "
       "By default those that end as they start."},
      {"fps", "--fps", sample.fps, or_auto(number(1, 1000)),
       "How many frames are stored for each second. More is smoother, and makes the textures "
       "larger. By default the rate of the model's keys, or 30 if that is under 24."},
      {"start", "--start", sample.start, number(0, 1e7),
       "The first frame of each clip to pack, counted from 0 at the rate of `fps`."},
      {"end", "--end", sample.end, or_auto(number(0, 1e7)),
       "The last frame of each clip to pack, counted from 0 at the rate of `fps`. By default each "
       "clip's own last frame."},
      with_flags({root_motion_setting(sample.root_motion)}, {{"root_motion", "--root-motion"}})[0],
  };
}

Settings packing_settings(PackJob& job) {
  return joined({settings_of(job.sample), output_settings(job.files, job.pack)});
}

Settings settings_of(PackJob& job) {
  using namespace codec;
  const Settings files{
      clip_files_setting(job.clip_files),
      Setting("meshes", "--mesh", job.more_meshes, list_of(path()),
              "In bone mode, other models on the same skeleton, such as LODs, that are to share "
              "the textures.")
          .unrecorded(),
  };
  return joined({job_settings(job, "The folder for the bake."), files, settings_of(job.retarget),
                 packing_settings(job)});
}

}  // namespace vatbake::bake
