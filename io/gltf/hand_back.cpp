// Nothing is renumbered, as extensions that we do not know may refer to anything by its index.
#include "io/gltf/hand_back.h"

#include "io/files/json.h"
#include "io/gltf/animation.h"
#include "io/gltf/buffers.h"
#include "io/image/picture.h"

namespace vatbake::io {
namespace {

using Json = nlohmann::json;

/// A glb under construction.
struct Glb {
  Json json;
  Bytes binary;

  void store(std::string_view bytes, Json& view) {
    view["buffer"] = 0;
    view["byteOffset"] = binary.size();
    view["byteLength"] = bytes.size();
    binary.append(bytes).resize((binary.size() + bytes.size() + 3) / 4 * 4);
  }

  size_t add_view(std::string_view bytes) {
    store(bytes, json["bufferViews"].emplace_back());
    return json["bufferViews"].size() - 1;
  }

  size_t add_floats(const std::vector<float>& numbers, size_t width) {
    const size_t view =
        add_view({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float)});
    json["accessors"].push_back({{"bufferView", view},
                                 {"componentType", TINYGLTF_COMPONENT_TYPE_FLOAT},
                                 {"count", numbers.size() / width},
                                 {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)}});
    return json["accessors"].size() - 1;
  }

  /// Takes an extension off the lists of those in use.
  void unlist(const std::string& extension) {
    for (const char* key : {"extensionsUsed", "extensionsRequired"}) {
      if (!list_in(json, key).empty()) std::erase(json[key].get_ref<Json::array_t&>(), extension);
      if (list_in(json, key).empty()) json.erase(key);
    }
  }

  Bytes encode() && {
    json.erase("buffers");
    if (!binary.empty()) json["buffers"] = {{{"byteLength", binary.size()}}};
    return join_chunks(json.dump(-1, ' ', false, Json::error_handler_t::replace),
                       std::move(binary));
  }
};

void embed_images(const GltfFile& file, Glb& glb) {
  for (size_t i = 0; i < file.images.size(); ++i) {
    Json& entry = glb.json["images"][i];
    if (!entry.contains("uri")) continue;
    const std::optional<Image> image = portable_image("", file.images[i]);
    if (!image) continue;  // it is missing, and stays a reference
    entry.erase("uri");
    entry["mimeType"] = image->mime_type;
    entry["bufferView"] = glb.add_view(image->bytes);
  }
}

class ClipWriter {
 public:
  ClipWriter(Glb& glb, const ModelFile& file)
      : glb_(glb), file_(file), rest_(rest_pose(file.model)) {
    for (size_t i = 0; i < file.origin.nodes.size(); ++i) {
      if (file.origin.nodes[i]) file_nodes_[*file.origin.nodes[i]] = i;
    }
  }

  [[nodiscard]] bool can_write(const Clip& clip) const {
    return std::ranges::all_of(
        clip.tracks, [&](const Track& track) { return file_nodes_.contains(track.node); });
  }

  /// `old` holds the animation's channels as they are in the file, or is null for a new one.
  void write(const Clip& clip, const tinygltf::Model& gltf, const Json* old, Json& animation) {
    Json channels = Json::array();
    Json samplers = Json::array();
    const auto add = [&](Json channel, const Json& sampler) {
      channel["sampler"] = samplers.size();
      channels.push_back(std::move(channel));
      samplers.push_back(sampler);
    };
    std::vector<bool> is_written(clip.tracks.size());
    for (const Json& channel : old == nullptr ? channels_of_none_ : list_in(*old, "channels")) {
      const std::optional<Track> before = track_of(gltf, *old, channel, file_.origin.nodes);
      const auto same = std::ranges::find_if(clip.tracks, [&](const Track& track) {
        return before && track.node == before->node && track.property == before->property &&
               track.interpolation == before->interpolation && track.times == before->times &&
               track.values == before->values;
      });
      if (same != clip.tracks.end())
        is_written[static_cast<size_t>(same - clip.tracks.begin())] = true;
      if (!before || same != clip.tracks.end())
        add(channel, checked_at(old->at("samplers"), channel.at("sampler").get<int>(), "sampler"));
    }
    for (size_t i = 0; i < clip.tracks.size(); ++i) {
      if (!is_written[i]) add({{"target", target_of(clip.tracks[i])}}, sampler_of(clip.tracks[i]));
    }
    animation["name"] = clip.name;
    animation["channels"] = std::move(channels);
    animation["samplers"] = std::move(samplers);
  }

 private:
  Json target_of(const Track& track) {
    const size_t index = file_nodes_.at(track.node);
    Json& node = glb_.json["nodes"][index];
    if (node.erase("matrix") > 0) {  // a node that is animated may not have one
      const auto& [move, turn, scale] = rest_[track.node];
      node["translation"] = {move.x, move.y, move.z};
      node["rotation"] = {turn.v.x, turn.v.y, turn.v.z, turn.r};
      node["scale"] = {scale.x, scale.y, scale.z};
    }
    return {{"node", index}, {"path", path_names.at(static_cast<size_t>(track.property))}};
  }

  Json sampler_of(const Track& track) {
    const auto [input, is_new] = inputs_.try_emplace(track.times);
    if (is_new) {
      input->second = glb_.add_floats(track.times, 1);
      glb_.json["accessors"].back()["min"] = Json::array({track.times[0]});
      glb_.json["accessors"].back()["max"] = Json::array({track.times.back()});
    }
    return {{"input", input->second},
            {"output",
             glb_.add_floats(track.values, track.property == Property::morph ? 1 : track.width())},
            {"interpolation", interpolation_names.at(static_cast<size_t>(track.interpolation))}};
  }

  Glb& glb_;
  const ModelFile& file_;
  Pose rest_;
  Json channels_of_none_ = Json::array();
  std::map<size_t, size_t> file_nodes_;
  std::map<std::vector<float>, size_t> inputs_;  // tracks with the same times share them
};

/// The colliders stay, as other springs may be added later.
void drop_springs(Json& json) {
  if (const auto groups = "/extensions/VRM/secondaryAnimation/boneGroups"_json_pointer;
      json.contains(groups))
    json[groups] = Json::array();
  if (const auto extension = "/extensions/VRMC_springBone"_json_pointer; json.contains(extension))
    json[extension].erase("springs");
}

}  // namespace

Bytes self_contained_glb(Import& import) {
  return reporting_json_faults([&] {
    GltfFile file = load_gltf(import);
    Glb glb{std::move(file.json)};
    for (size_t i = 0; i < list_in(glb.json, "bufferViews").size(); ++i) {
      Json& view = glb.json["bufferViews"][i];
      glb.store(bytes_of_view(view, file.model.buffers), view);
    }
    glb.unlist("EXT_meshopt_compression");
    embed_images(file, glb);
    return std::move(glb).encode();
  });
}

std::optional<Bytes> glb_with_clips(Bytes glb, const ModelFile& file, std::span<const Clip> clips,
                                    bool drops_springs) {
  return reporting_json_faults([&]() -> std::optional<Bytes> {
    Notes repeated;
    Import import{std::move(glb), {}, ".glb", {}, repeated};
    const GltfFile source = load_gltf(import);
    Glb result{source.json};
    if (!list_in(source.json, "buffers").empty())
      result.binary.assign(source.model.buffers[0].data.begin(),
                           source.model.buffers[0].data.end());
    ClipWriter writer(result, file);
    for (const Clip& clip : clips) {
      if (!writer.can_write(clip)) return std::nullopt;
      const auto index = static_cast<size_t>(std::ranges::find(file.origin.clips, clip.name) -
                                             file.origin.clips.begin());
      const bool is_new = index == file.origin.clips.size();
      Json& animations = result.json["animations"];
      writer.write(clip, source.model, is_new ? nullptr : &source.json.at("animations").at(index),
                   is_new ? animations.emplace_back() : animations[index]);
    }
    if (drops_springs) drop_springs(result.json);
    result.json["asset"]["generator"] = "vatbake";
    return std::move(result).encode();
  });
}

}  // namespace vatbake::io
