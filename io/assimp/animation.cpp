#include "io/assimp/animation.h"

#include <utility>

#include "io/import/import.h"
#include "sim/scene/deform.h"

namespace vatbake::io {
namespace {

Vec3 vector_of(const aiVector3D& v) {
  return {v.x, v.y, v.z};
}

template <class Key, class Convert>
void add_track(Clip& clip, Track track, std::span<const Key> keys, double rate, Convert convert) {
  for (const Key& key : keys) {
    const double time = std::max(key.mTime / rate, 0.0);
    if (track.times.empty() || static_cast<float>(time) > track.times.back())
      add_key(track, time, convert(key.mValue));
  }
  clip.tracks.push_back(std::move(track));
}

void add_tracks(Clip& clip, size_t node, const aiNodeAnim& channel, double rate) {
  add_track<aiVectorKey>(clip, {node, Property::move},
                         {channel.mPositionKeys, channel.mNumPositionKeys}, rate,
                         [](const aiVector3D& v) { return Transform{.move = vector_of(v)}; });
  add_track<aiQuatKey>(clip, {node, Property::turn},
                       {channel.mRotationKeys, channel.mNumRotationKeys}, rate,
                       [](const aiQuaternion& q) {
                         return Transform{.turn = {q.w, q.x, q.y, q.z}};
                       });
  add_track<aiVectorKey>(clip, {node, Property::scale},
                         {channel.mScalingKeys, channel.mNumScalingKeys}, rate,
                         [](const aiVector3D& v) { return Transform{.scale = vector_of(v)}; });
}

/// A key names only the targets that are keyed at its time, so each target is a curve of its own.
Track morph_track(size_t node, size_t targets, const aiMeshMorphAnim& channel, double rate) {
  Track track{node, Property::morph};
  std::vector curves(targets, track);
  for (const aiMeshMorphKey& key : std::span(channel.mKeys, channel.mNumKeys)) {
    track.times.push_back(static_cast<float>(key.mTime / rate));
    for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
      Track& curve = checked_at(curves, key.mValues[i], "morph target");
      curve.times.push_back(track.times.back());
      curve.values.push_back(static_cast<float>(key.mWeights[i]));
    }
  }
  for (const float time : track.times) {
    for (const Track& curve : curves)
      track.values.push_back(
          curve.times.empty() ? 0 : static_cast<float>(morph_weights(curve, time)[0]));
  }
  return track;
}

}  // namespace

void read_weights(const aiMesh& source, const NodesByName& nodes, size_t own_node, Skin& skin,
                  Mesh& mesh) {
  const auto joint_for = [&](size_t node, const Mat4& inverse_bind) {
    const auto joint =
        static_cast<size_t>(std::ranges::find(skin.joints, node) - skin.joints.begin());
    if (joint == skin.joints.size()) {
      skin.joints.push_back(node);
      skin.inverse_binds.push_back(inverse_bind);
    }
    return joint;
  };
  std::vector<std::vector<Influence>> influences(source.mNumVertices);
  for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
    const auto node = nodes.find(bone->mName.C_Str());
    if (node == nodes.end()) throw damaged("a skin has a bone that is not among its nodes");
    const auto other = std::ranges::find_if(node->second, [&](size_t i) { return i != own_node; });
    const size_t joint =
        joint_for(other == node->second.end() ? own_node : *other, to_matrix(bone->mOffsetMatrix));
    for (const aiVertexWeight& entry : std::span(bone->mWeights, bone->mNumWeights)) {
      if (entry.mWeight > 0)
        checked_at(influences, entry.mVertexId, "vertex").push_back({joint, entry.mWeight});
    }
  }
  for (std::vector<Influence>& list : influences) {
    if (list.empty()) list.push_back({joint_for(own_node, Mat4()), 1});
  }
  set_influences(mesh, std::move(influences));
}

void read_morphs(const aiMesh& source, Mesh& mesh) {
  for (const aiAnimMesh* target : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
    const auto change = [&](const aiVector3D* before, const aiVector3D* after) {
      std::vector changes(target->mNumVertices, Vec3f(0));
      for (size_t i = 0; before != nullptr && after != nullptr &&
                         i < std::min(target->mNumVertices, source.mNumVertices);
           ++i)
        changes[i] = vector_of(after[i] - before[i]);
      return changes;
    };
    mesh.morph_offsets.push_back(change(source.mVertices, target->mVertices));
    mesh.morph_normals.push_back(change(source.mNormals, target->mNormals));
    mesh.morph_names.emplace_back(target->mName.C_Str());
  }
}

void read_clips(const aiScene& scene, const NodesByName& nodes, Model& model) {
  for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
    const double rate = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 30;
    Clip& clip = model.clips.emplace_back(Clip{animation->mName.C_Str()});
    std::map<std::string, size_t> seen;  // channels come in the order of their nodes
    for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels)) {
      const auto named = nodes.find(channel->mNodeName.C_Str());
      if (named != nodes.end() && seen[named->first] < named->second.size())
        add_tracks(clip, named->second[seen[named->first]++], *channel, rate);
    }
    for (const aiMeshMorphAnim* channel :
         std::span(animation->mMorphMeshChannels, animation->mNumMorphMeshChannels)) {
      const std::string name = channel->mName.C_Str();  // the node's, then * and a mesh's number
      const auto named = nodes.find(name.substr(0, name.rfind('*')));
      if (named == nodes.end()) continue;
      const auto node = std::ranges::find_if(
          named->second, [&](size_t i) { return model.nodes[i].mesh.has_value(); });
      if (node == named->second.end()) continue;
      const size_t targets = model.meshes[*model.nodes[*node].mesh].morph_offsets.size();
      clip.tracks.push_back(morph_track(*node, targets, *channel, rate));
    }
    std::erase_if(clip.tracks, [](const Track& track) { return track.times.empty(); });
  }
}

}  // namespace vatbake::io
