#include "bake/clip_files.h"

#include "bake/source.h"
#include "sim/pose/transfer.h"
#include "sim/scene/error.h"

namespace vatbake::bake {

io::ModelFile read_animated(const Job& job, std::span<const io::Path> clip_files, Notes& notes) {
  io::ModelFile file = io::read_model(job.input, job.import.read, notes);
  Model& model = file.model;
  select_meshes(model, job.import, notes);
  for (const io::Path& path : clip_files) {
    const io::ModelFile other = io::read_model(path, job.import.read, notes);
    std::vector<Clip> clips =
        blaming(path.string(), [&] { return sim::transferred(other.model, model, notes); });
    for (Clip& clip : clips) {
      if (clips.size() == 1) clip.name = path.stem().string();  // and not "Take 001"
      if (std::ranges::count(model.clips, clip.name, &Clip::name) > 0)
        clip.name = path.stem().string() + "_" + clip.name;
      model.clips.push_back(std::move(clip));
    }
    file.files.insert(file.files.end(), other.files.begin(), other.files.end());
  }
  return file;
}

}  // namespace vatbake::bake
