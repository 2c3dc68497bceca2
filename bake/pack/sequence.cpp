#include "bake/pack/sequence.h"

#include <charconv>
#include <map>
#include <mutex>

#include "bake/job/source.h"
#include "io/os/paths.h"
#include "sim/core/error.h"
#include "sim/core/limits.h"
#include "sim/core/names.h"
#include "sim/sample/vertices.h"

namespace vatbake::bake {
namespace {

/// All of one file's meshes as one, unwelded.
struct Frame {
  Mesh mesh;
  io::Origin origin;
};

/// A format that splits vertices where normals or UVs differ may number them anew in each frame.
/// Only then does it matter which corners touch.
bool is_same_surface(const Frame& a, const Frame& b) {
  if (a.mesh.triangles.size() != b.mesh.triangles.size()) return false;
  return a.origin.topology == b.origin.topology ||
         (!a.origin.has_point_indices && sim::have_same_topology(a.mesh, b.mesh));
}

/// With `first`, fails unless it has that one's topology.
Frame read_frame(const io::Path& path, const ImportSettings& settings, const Frame* first,
                 io::Inputs& inputs) {
  Notes repeated;  // the first file's notes have been made
  io::ModelFile file =
      first == nullptr ? io::read_model(path, settings.read, inputs, repeated)
                       : io::read_later_frame(path, first->origin, settings.read, inputs, repeated);
  select_meshes(file.model, settings, repeated);
  Mesh whole;
  for (Part& part : parts_of(file.model)) append(whole, std::move(part.mesh));
  Frame frame{sim::unwelded(whole), std::move(file.origin)};
  // The indices are those of the whole file, and say nothing of a part of it.
  if (!settings.include.empty() || !settings.exclude.empty())
    frame.origin.has_point_indices = false;
  if (first == nullptr || is_same_surface(*first, frame)) return frame;
  throw Error(Fault::input,
              "{}: its topology is not the first frame's ({} triangles against {}{}). Export with "
              "no remeshing, and triangulate before the mesh deforms.",
              path.filename().string(), whole.triangles.size(), first->mesh.triangles.size(),
              whole.triangles.size() == first->mesh.triangles.size() ? ", joined differently" : "");
}

}  // namespace

std::vector<io::Path> find_sequence(const io::Path& path, io::Inputs& inputs) {
  const std::string stem = path.stem().string();
  const char* digits = stem.find('#') == std::string::npos ? "0123456789" : "#";
  const size_t last = stem.find_last_of(digits);
  if (last == std::string::npos) return {};
  const std::string before = stem.substr(0, stem.find_last_not_of(digits, last) + 1);
  const std::string after = stem.substr(last + 1) + path.extension().string();
  std::map<uint64_t, io::Path> numbered;
  for (const io::FolderEntry& entry : io::list_folder(path.parent_path())) {
    const std::string name = entry.name.string();
    if (!name.starts_with(before)) continue;
    uint64_t number = 0;
    const auto [end, failure] =
        std::from_chars(name.data() + before.size(), name.data() + name.size(), number);
    if (failure == std::errc() && end == after) numbered[number] = path.parent_path() / name;
  }
  std::vector<io::Path> files;
  for (const auto& [number, file] : numbered) {
    if (const uint64_t wanted = numbered.begin()->first + files.size(); number != wanted) {
      throw Error(Fault::input,
                  "has no animation, and as a sequence it lacks number {}. Export every frame.",
                  wanted);
    }
    inputs.note(files.emplace_back(file));
  }
  if (files.empty()) return files;
  // The result is also out of date when the sequence grows, at either end.
  const size_t width = files[0].filename().string().size() - before.size() - after.size();
  for (const uint64_t number : {numbered.begin()->first - 1, numbered.rbegin()->first + 1})
    inputs.note(path.parent_path() / fmt::format("{}{:0{}}{}", before, number, width, after));
  return files;
}

Sampled sample_sequence(io::ModelFile file, const io::Path& path, const ImportSettings& import,
                        const SampleSettings& settings, const SampleLimits& limits,
                        io::Inputs& inputs, Notes& notes) {
  const std::vector<io::Path> files = find_sequence(path, inputs);
  if (files.size() < 2)
    throw Error(
        Fault::input,
        "has no animation. Export it with its clips baked to keys, add --clips-from, or name one "
        "file of a numbered sequence. To simulate a fall, use `vatbake collapse`.");
  if (settings.mode.value_or(Mode::vertex) != Mode::vertex)
    throw Error(Fault::usage, "is a sequence of meshes. Use --mode vertex.");
  notes.info("chose_mode",
             fmt::format("Packing {} numbered files in vertex mode, one a frame.", files.size()),
             files.size());
  const auto first = static_cast<size_t>(settings.start);
  const auto last = std::min(static_cast<size_t>(settings.end.value_or(1e9)), files.size() - 1);
  if (first > last)
    throw Error(Fault::usage, "--start is {}, and the last frame is {}. Lower it.", first, last);
  const Frame rest = read_frame(files[first], import, nullptr, inputs);
  if (rest.mesh.triangles.empty())
    throw Error(Fault::input, "has no triangles. Export it with its meshes.");
  std::mutex noting;  // frames are read on every thread
  const auto mesh_at = [&](size_t frame) {
    io::Inputs own;
    Mesh mesh = read_frame(files[first + frame], import, &rest, own).mesh;
    const std::lock_guard lock(noting);
    inputs.include(own);
    return mesh;
  };
  const bool repeats_end = last > first && mesh_at(last - first).positions == rest.mesh.positions;
  const bool loops =
      settings.looping_clips ? matches_any(*settings.looping_clips, "sequence") : repeats_end;
  const size_t frames = last - first + (loops && repeats_end ? 0 : 1);
  enforce(frame_limit, frames);
  Sampled sampled = sample_vertices(limits, mesh_at,
                                    {settings.fps.value_or(30),
                                     std::vector<sim::Moment>(frames),
                                     {{"sequence", 0, frames, loops}}});
  sampled.followers.palette = std::move(file.model.palette);
  return sampled;
}

}  // namespace vatbake::bake
