#include "bake/pack/job.h"

#include "bake/job/file_codecs.h"

namespace vatbake::bake {

Settings settings_of(SampleSettings& sample) {
  using namespace codec;
  return {
      {"mode", "--mode", sample.mode, or_auto(choice<Mode>({mode_names.begin(), mode_names.end()})),
       "A column of texels for each object, distinct vertex or bone. By default the first of "
       "rigid, bone and vertex that is exact."},
      {"clips", "--clip", sample.clips, patterns(),
       "The clips to pack, in this order. By default all."},
      {"combine_clips", sample.combines_clips, or_auto(boolean()),
       "Play the clips together, as one. By default if no two move the same node and none is "
       "named."},
      {"looping_clips", sample.looping_clips, or_auto(patterns()),
       "The clips that loop, and so do not store their end frame. By default those that end as "
       "they start."},
      {"fps", "--fps", sample.fps, or_auto(number(1, 1000)),
       "Frames a second. By default the rate of the keys, and at least 24."},
      {"start", "--start", sample.start, number(0, 1e7),
       "The first frame of each clip, counted from 0 at that rate."},
      {"end", "--end", sample.end, or_auto(number(0, 1e7)),
       "The last. By default each clip's own."},
  };
}

Settings packing_settings(PackJob& job) {
  return joined({settings_of(job.sample), output_settings(job.files, job.pack)});
}

Settings settings_of(PackJob& job) {
  using namespace codec;
  const Settings files{
      Setting("clip_files", "--clips-from", job.clip_files, list_of(path()),
              "Files with further clips, matched by bone name. A file's only clip takes the file's "
              "name.")
          .unrecorded(),
      Setting("meshes", "--mesh", job.more_meshes, list_of(path()),
              "In bone mode, further models on the same skeleton, such as LODs, that share the "
              "textures.")
          .unrecorded(),
  };
  return joined({job_settings(job, "The folder for the bake."), files, packing_settings(job)});
}

}  // namespace vatbake::bake
