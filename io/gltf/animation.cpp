#include "io/gltf/animation.h"

#include <map>

namespace vatbake::io {
namespace {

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

std::vector<float> floats_of(const tinygltf::Model& gltf, int accessor) {
  const std::vector<double> values = read_accessor(gltf, accessor).values;
  return {values.begin(), values.end()};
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

void read_clips(const tinygltf::Model& gltf, const NodeIndices& indices, Model& model) {
  const std::map<std::string, Property> properties{{"translation", Property::move},
                                                   {"rotation", Property::turn},
                                                   {"scale", Property::scale},
                                                   {"weights", Property::morph}};
  for (const tinygltf::Animation& animation : gltf.animations) {
    Clip& clip = model.clips.emplace_back(Clip{animation.name});
    for (const tinygltf::AnimationChannel& channel : animation.channels) {
      if (!properties.contains(channel.target_path) ||
          !checked_at(indices, channel.target_node, "node"))
        continue;
      const auto& sampler = checked_at(animation.samplers, channel.sampler, "sampler");
      Track track{*indices[static_cast<size_t>(channel.target_node)],
                  properties.at(channel.target_path), Interpolation::linear,
                  floats_of(gltf, sampler.input), floats_of(gltf, sampler.output)};
      if (sampler.interpolation == "STEP") track.interpolation = Interpolation::step;
      if (sampler.interpolation == "CUBICSPLINE") track.interpolation = Interpolation::cubic;
      clip.tracks.push_back(std::move(track));
    }
  }
}

}  // namespace vatbake::io
