#include "io/model/hand_back.h"

#include <map>

#include "io/fbx/read/hand_back.h"
#include "io/fbx/writer.h"
#include "io/gltf/hand_back.h"
#include "io/gltf/writer.h"
#include "sim/core/names.h"

namespace vatbake::io {
namespace {

bool is_fbx(const Path& path) {
  return extension_of(path) == ".fbx";
}

bool is_gltf(const Path& path) {
  const std::string extension = extension_of(path);
  return extension == ".gltf" || extension == ".glb" || extension == ".vrm";
}

void drop_unused_meshes(Model& model) {
  std::map<size_t, size_t> new_index;
  std::vector<Mesh> kept;
  for (Node& node : model.nodes) {
    if (!node.mesh) continue;
    const auto [entry, is_new] = new_index.try_emplace(*node.mesh, kept.size());
    if (is_new) kept.push_back(std::move(model.meshes[*node.mesh]));
    node.mesh = entry->second;
  }
  model.meshes = std::move(kept);
  for (Clip& clip : model.clips) {
    std::erase_if(clip.tracks, [&](const Track& track) {
      return track.property == Property::morph && !model.nodes[track.node].mesh;
    });
  }
  std::erase_if(model.clips, [](const Clip& clip) { return clip.tracks.empty(); });
}

void put_clips(std::vector<Clip> clips, std::vector<Clip>& into) {
  for (Clip& clip : clips) {
    const auto old = std::ranges::find(into, clip.name, &Clip::name);
    (old == into.end() ? into.emplace_back() : *old) = std::move(clip);
  }
}

/// The new clips, and those that came from other files.
std::vector<Clip> clips_to_write(const ModelFile& file, std::vector<Clip> added) {
  std::vector<Clip> clips;
  for (const Clip& clip : file.model.clips) {
    if (std::ranges::count(file.origin.clips, clip.name) == 0) clips.push_back(clip);
  }
  put_clips(std::move(added), clips);
  std::erase_if(clips, [](const Clip& clip) { return clip.tracks.empty(); });
  return clips;
}

Error not_a_vrm(const Path& output) {
  return {Fault::usage,
          "{}: would not be a VRM, which needs a VRM as input, whole and at its own size and axes. "
          "Name the output .glb.",
          output.string()};
}

/// What a Model holds and a new file does not.
void warn_of_losses(const Model& model, Notes& notes) {
  std::vector<std::string> hidden;
  std::vector<std::string> twisting;
  for (const Node& node : model.nodes) {
    if (!node.mesh) continue;
    if (node.is_hidden) hidden.push_back(node.name);
    if (!model.meshes[*node.mesh].dual_quaternion_sets.empty()) twisting.push_back(node.name);
  }
  if (!hidden.empty()) {
    notes.warn(
        "shown_meshes",
        fmt::format("The output shows meshes that were hidden: {}. Drop them with --exclude.",
                    some_of(hidden)),
        hidden.size());
  }
  if (!twisting.empty()) {
    notes.warn(
        "dropped_dual_quaternions",
        fmt::format("The output skins {} linearly, and not with dual quaternions. Only an FBX "
                    "that is handed back whole keeps those.",
                    some_of(twisting)),
        twisting.size());
  }
}

}  // namespace

Original read_original(const Path& path, const Path& output, Inputs& inputs) {
  const Sidecars sidecars{path.parent_path(), &inputs};
  if (is_fbx(path) && is_fbx(output)) {
    std::optional<Bytes> bytes =
        blaming(path.string(), [&] { return self_contained_fbx(inputs.read(path), sidecars); });
    return bytes ? Original{std::move(*bytes)} : Original{.is_unusable = true};
  }
  if (!is_gltf(path) && extension_of(output) == ".vrm") throw not_a_vrm(output);
  if (!is_gltf(path) || !is_gltf(output)) return {};
  Notes repeated;  // they were made when the model was read
  Import import{inputs.read(path), path, extension_of(path), sidecars, repeated};
  return {blaming(path.string(), [&] { return self_contained_glb(import); })};
}

Bytes hand_back(Original original, ModelFile file, NewClips added, const Path& output,
                Notes& notes) {
  if (!original.bytes.empty()) {
    const std::vector<Clip> clips = clips_to_write(file, added.clips);
    if (is_fbx(output)) return fbx_with_clips(original.bytes, file, clips, added.fps);
    std::optional<Bytes> bytes =
        glb_with_clips(std::move(original.bytes), file, clips, added.has_springs);
    if (bytes) return std::move(*bytes);
    original.is_unusable = true;
  }
  if (extension_of(output) == ".vrm") throw not_a_vrm(output);
  if (original.is_unusable) {
    notes.warn("rebuilt_model",
               "The new keys do not fit into the model's own file, so the output holds only its "
               "nodes, meshes, materials, skins and clips.");
  }
  put_clips(std::move(added.clips), file.model.clips);
  drop_unused_meshes(file.model);
  warn_of_losses(file.model, notes);
  return is_fbx(output) ? encode_fbx(std::move(file.model), FbxReader::editor, added.fps)
                        : encode_glb(file.model);
}

}  // namespace vatbake::io
