#include "bake/job/clip_files.h"

#include "bake/format/manifest.h"
#include "bake/job/clip_choice.h"
#include "bake/job/file_codecs.h"
#include "io/files/glob.h"
#include "sim/core/error.h"
#include "sim/pose/retarget.h"

namespace vatbake::bake {
namespace {

/// A pattern leaves out the model itself, and what `bones` has written.
std::vector<io::Path> expanded(std::span<const io::Path> patterns, const io::Path& model,
                               io::Inputs& inputs) {
  std::vector<io::Path> paths;
  std::error_code ignored;
  for (const io::Path& pattern : patterns) {
    if (!io::has_wildcard(pattern) || std::filesystem::exists(pattern, ignored)) {
      paths.push_back(pattern);
      continue;
    }
    io::Matches found = io::glob({}, pattern);
    for (const io::Path& folder : found.folders) inputs.note(folder);
    std::erase_if(found.files, [&](const io::Path& file) {
      return std::filesystem::equivalent(file, model, ignored) ||
             std::filesystem::exists(manifest_beside(file), ignored);
    });
    if (found.files.empty())
      throw Error(Fault::input, "{}: matches no file of clips. Check the folder and the pattern.",
                  pattern.string());
    paths.insert(paths.end(), found.files.begin(), found.files.end());
  }
  return paths;
}

}  // namespace

Setting clip_files_setting(std::vector<io::Path>& clip_files) {
  return Setting(
             "clip_files", "--clips-from", clip_files, codec::list_of(codec::path()),
             "Other files whose clips are added to the model's. Their names may have wildcards. "
             "If a file has only one clip, that clip takes the file's name.")
      .unrecorded();
}

io::ModelFile read_animated(const io::Path& input, const ImportSettings& import,
                            const std::vector<io::Path>& clip_files,
                            const sim::RetargetSettings& retarget, io::Inputs& inputs,
                            Notes& notes) {
  io::ModelFile file = io::read_model(input, import.read, inputs, notes);
  Model& model = file.model;
  select_meshes(model, import, notes);
  for (const io::Path& path : expanded(clip_files, input, inputs)) {
    const io::ModelFile other = io::read_model(path, import.read, inputs, notes);
    std::vector<Clip> clips =
        blaming(path.string(), [&] { return sim::clips_for(other.model, model, retarget, notes); });
    for (Clip& clip : clips) {
      if (clips.size() == 1) clip.name = path.stem().string();  // and not "Take 001"
      if (std::ranges::count(model.clips, clip.name, &Clip::name) > 0)
        clip.name = path.stem().string() + "_" + clip.name;
      model.clips.push_back(std::move(clip));
    }
  }
  for (Clip& clip : model.clips)
    bake_constraints(file.constraints, model, usual_fps(key_rate(clip).value_or(0)), clip);
  return file;
}

}  // namespace vatbake::bake
