#include "bake/job/clip_files.h"

#include "sim/core/error.h"
#include "sim/pose/transfer.h"

namespace vatbake::bake {

io::ModelFile read_animated(const io::Path& input, const ImportSettings& import,
                            const std::vector<io::Path>& clip_files, io::Inputs& inputs,
                            Notes& notes) {
  io::ModelFile file = io::read_model(input, import.read, inputs, notes);
  Model& model = file.model;
  select_meshes(model, import, notes);
  for (const io::Path& path : clip_files) {
    const io::ModelFile other = io::read_model(path, import.read, inputs, notes);
    std::vector<Clip> clips =
        blaming(path.string(), [&] { return sim::transferred(other.model, model, notes); });
    for (Clip& clip : clips) {
      if (clips.size() == 1) clip.name = path.stem().string();  // and not "Take 001"
      if (std::ranges::count(model.clips, clip.name, &Clip::name) > 0)
        clip.name = path.stem().string() + "_" + clip.name;
      model.clips.push_back(std::move(clip));
    }
  }
  return file;
}

}  // namespace vatbake::bake
