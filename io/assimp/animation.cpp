#include "io/assimp/animation.h"

#include <set>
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

bool is_pivot_node(const Node& node) {
  return node.name.find("_$AssimpFbx$_") != std::string::npos;
}

/// Keys on the node itself replace all of its pivot nodes except the geometric ones. They come
/// between the node's own inverse and its parent's.
std::vector<size_t> keyed_chain(const Model& model, std::vector<size_t> chain,
                                std::span<const Track* const> own) {
  if (std::ranges::all_of(own,
                          [](const Track* track) { return track->property == Property::morph; }))
    return chain;
  const size_t node = chain[0];
  std::erase_if(chain, [&](size_t link) {
    return model.nodes[link].name.find("$_Geometric") == std::string::npos;
  });
  chain.insert(std::ranges::find_if(
                   chain, [&](size_t link) { return model.nodes[link].name.ends_with("Inverse"); }),
               node);
  return chain;
}

/// The tracks of one node, for the product of `chain`: itself, and then its pivot nodes upward.
void fold_tracks(std::span<const size_t> chain, const Pose& rest,
                 std::span<const std::vector<const Track*>> tracks_of, size_t node, Clip& clip) {
  std::set<float> times;
  for (const size_t link : chain) {
    for (const Track* track : tracks_of[link]) {
      if (track->property != Property::morph && chain.size() > 1) {
        times.insert(track->times.begin(), track->times.end());
      } else {
        clip.tracks.emplace_back(*track).node = node;
      }
    }
  }
  std::array<Track, 3> folded{
      {{node, Property::move}, {node, Property::turn}, {node, Property::scale}}};
  for (const float time : times) {
    Transform product;
    for (const size_t link : chain) {
      Transform own = rest[link];
      for (const Track* track : tracks_of[link]) sample(*track, time, own);
      product = within(own, product);
    }
    for (Track& track : folded) add_key(track, time, product);
  }
  if (!times.empty()) clip.tracks.insert(clip.tracks.end(), folded.begin(), folded.end());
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
    const size_t joint = joint_for(node->second, to_matrix(bone->mOffsetMatrix));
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
    for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels)) {
      if (const auto node = nodes.find(channel->mNodeName.C_Str()); node != nodes.end())
        add_tracks(clip, node->second, *channel, rate);
    }
    for (const aiMeshMorphAnim* channel :
         std::span(animation->mMorphMeshChannels, animation->mNumMorphMeshChannels)) {
      const std::string name = channel->mName.C_Str();  // the node's, then * and a mesh's number
      const auto node = nodes.find(name.substr(0, name.rfind('*')));
      if (node == nodes.end() || !model.nodes[node->second].mesh) continue;
      const size_t targets = model.meshes[*model.nodes[node->second].mesh].morph_offsets.size();
      clip.tracks.push_back(morph_track(node->second, targets, *channel, rate));
    }
    std::erase_if(clip.tracks, [](const Track& track) { return track.times.empty(); });
  }
}

void fold_pivot_nodes(Model& model) {
  if (std::ranges::none_of(model.nodes, is_pivot_node)) return;
  const Pose rest = rest_pose(model);
  std::vector<Node> kept;
  std::vector<size_t> new_index(model.nodes.size());
  std::vector<std::vector<size_t>> chains;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    if (i > 0 && is_pivot_node(model.nodes[i])) continue;
    new_index[i] = kept.size();
    Node& node = kept.emplace_back(model.nodes[i]);
    chains.push_back({i});
    while (node.parent.value_or(0) > 0 && is_pivot_node(model.nodes[*node.parent])) {
      chains.back().push_back(*node.parent);
      node.local *= model.nodes[*node.parent].local;
      node.parent = model.nodes[*node.parent].parent;
    }
    if (node.parent) node.parent = new_index[*node.parent];
  }
  for (Clip& clip : model.clips) {
    const std::vector<Track> old = std::exchange(clip.tracks, {});
    std::vector<std::vector<const Track*>> tracks_of(model.nodes.size());
    for (const Track& track : old) tracks_of[track.node].push_back(&track);
    for (size_t node = 0; node < kept.size(); ++node)
      fold_tracks(keyed_chain(model, chains[node], tracks_of[chains[node][0]]), rest, tracks_of,
                  node, clip);
  }
  for (Skin& skin : model.skins) {
    for (size_t& joint : skin.joints) joint = new_index[joint];
  }
  model.nodes = std::move(kept);
}

}  // namespace vatbake::io
