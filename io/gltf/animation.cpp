#include "io/gltf/animation.h"

#include <charconv>
#include <map>

#include "io/files/json.h"

namespace vatbake::io {
namespace {

using Json = nlohmann::json;

constexpr double slowest_rate = 9.9;  // frames a second
constexpr double same_key = 1e-3;     // as a share of the value, or of 1

Skin read_skin(const tinygltf::Model& gltf, const tinygltf::Skin& source,
               const NodeIndices& indices) {
  Skin skin{.inverse_binds = std::vector<Mat4>(source.joints.size())};
  for (const int joint : source.joints) {
    if (!checked_at(indices, joint, "node")) throw damaged("a skin has a joint outside the scene");
    skin.joints.push_back(*indices[static_cast<size_t>(joint)]);
  }
  if (source.inverseBindMatrices < 0) return skin;
  const std::vector<double> numbers = read_accessor(gltf, source.inverseBindMatrices).values;
  for (size_t i = 0; i < 16 * skin.joints.size(); ++i)
    skin.inverse_binds[i / 16].x[i % 16 / 4][i % 4] = checked_at(numbers, i, "bind matrix entry");
  return skin;
}

std::vector<float> floats_of(const tinygltf::Model& gltf, const Json& accessor) {
  const std::vector<double> values = read_accessor(gltf, accessor.get<int>()).values;
  return {values.begin(), values.end()};
}

std::string pointer_of(const Json& channel) {
  return channel.value("/target/extensions/KHR_animation_pointer/pointer"_json_pointer,
                       std::string());
}

/// The node and the property, whether they are named plainly or by KHR_animation_pointer.
std::pair<int, std::string> node_and_path(const Json& channel) {
  const Json& target = channel.at("target");
  const std::string pointer = pointer_of(channel);
  constexpr std::string_view nodes = "/nodes/";
  if (!pointer.starts_with(nodes)) return {target.value("node", -1), target.value("path", "")};
  int node = -1;
  const char* end = std::from_chars(&pointer[nodes.size()], &pointer[pointer.size()], node).ptr;
  return {node, *end == '/' ? end + 1 : ""};
}

bool ends_as_it_starts(const Track& track) {
  if (track.times.empty() ||
      track.values.size() <
          3 * track.times.size() * static_cast<size_t>(track.interpolation == Interpolation::cubic))
    return false;
  const size_t width = track.width();
  const size_t slopes = track.interpolation == Interpolation::cubic ? width : 0;
  const auto is_same = [&](float sign) {
    return std::ranges::equal(
        std::span(track.values).subspan(slopes, width),
        std::span(track.values).last(width + slopes).first(width), [&](float a, float b) {
          return std::abs(a - sign * b) < same_key * std::max(std::abs(a), 1.0F);
        });
  };
  return is_same(1) || (track.property == Property::turn && is_same(-1));
}

/// Blender counts frames from 1, and writes that frame's time as it is. A loop would then hold its
/// first pose for an extra frame. Gives that time, or 0 for any other clip.
float lead_in_of(const Clip& clip) {
  if (clip.tracks.empty() || !std::ranges::all_of(clip.tracks, ends_as_it_starts)) return 0;
  const float start =
      std::ranges::min(clip.tracks, {}, [](const Track& track) { return track.times[0]; }).times[0];
  const bool is_a_frame =
      start > 1e-3 && start < 1 / slowest_rate && std::abs(std::remainder(1 / start, 1)) < 0.05;
  return is_a_frame ? start : 0;
}

/// Clips that move different nodes may be parts of one, and must then stay in step.
void start_loops_at_zero(std::vector<Clip>& clips) {
  std::map<size_t, const Clip*> movers;
  bool are_alternatives = false;
  for (const Clip& clip : clips) {
    for (const Track& track : clip.tracks)
      are_alternatives =
          movers.try_emplace(track.node, &clip).first->second != &clip || are_alternatives;
  }
  if (!are_alternatives && std::ranges::count(clips, 0.0F, lead_in_of) > 0) return;
  for (Clip& clip : clips) {
    const float lead_in = lead_in_of(clip);
    for (Track& track : clip.tracks) {
      for (float& time : track.times) time -= lead_in;
    }
  }
}

}  // namespace

void read_skins(const tinygltf::Model& gltf, const NodeIndices& indices, Model& model) {
  std::map<int, size_t> skin_of;
  for (size_t i = 0; i < indices.size(); ++i) {
    const int source = gltf.nodes[i].skin;
    if (!indices[i] || source < 0) continue;
    Node& node = model.nodes[*indices[i]];
    if (!node.mesh || model.meshes[*node.mesh].weight_sets.empty()) continue;
    const auto [entry, is_new] = skin_of.try_emplace(source, model.skins.size());
    if (is_new)
      model.skins.push_back(read_skin(gltf, checked_at(gltf.skins, source, "skin"), indices));
    node.skin = entry->second;
  }
}

std::optional<Track> track_of(const tinygltf::Model& gltf, const Json& animation,
                              const Json& channel, const NodeIndices& indices) {
  const auto [node, path] = node_and_path(channel);
  const auto property = std::ranges::find(path_names, path) - path_names.begin();
  if (property == std::ssize(path_names) || node < 0 || !checked_at(indices, node, "node"))
    return std::nullopt;
  const Json& sampler =
      checked_at(list_in(animation, "samplers"), channel.at("sampler").get<int>(), "sampler");
  Track track{*indices[static_cast<size_t>(node)], static_cast<Property>(property),
              Interpolation::linear, floats_of(gltf, sampler.at("input")),
              floats_of(gltf, sampler.at("output"))};
  const std::string interpolation = sampler.value("interpolation", "");
  if (interpolation == "STEP") track.interpolation = Interpolation::step;
  if (interpolation == "CUBICSPLINE") track.interpolation = Interpolation::cubic;
  return track;
}

void read_clips(const GltfFile& file, const NodeIndices& indices, Import& import, Model& model) {
  for (const Json& animation : list_in(file.json, "animations")) {
    Clip& clip = model.clips.emplace_back(Clip{animation.value("name", "")});
    for (const Json& channel : list_in(animation, "channels")) {
      if (std::optional<Track> track = track_of(file.model, animation, channel, indices)) {
        clip.tracks.push_back(std::move(*track));
      } else if (std::string pointer = pointer_of(channel); !pointer.empty()) {
        std::erase_if(pointer, [](char c) { return c >= '0' && c <= '9'; });
        for (size_t at = 0; (at = pointer.find("//")) != std::string::npos;)
          pointer.insert(at + 1, "*");
        import.unsupported.insert("the animation of " + pointer);
      }
    }
  }
  start_loops_at_zero(model.clips);
}

}  // namespace vatbake::io
