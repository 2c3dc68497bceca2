#include "io/fbx/deformers.h"

#include "sim/scene/deform.h"

namespace vatbake::io::fbx {
namespace {

std::vector<double> numbers_of(const Mat4& matrix) {
  return {matrix.getValue(), matrix.getValue() + 16};
}

void add_bind_pose(Document& document, const Skin& skin, std::span<const Id> nodes, Id mesh_node) {
  Record& pose = document.add("Pose", "Pose", "bind", "BindPose").record;
  pose.add("Type", "BindPose");
  pose.add("Version", 100);
  pose.add("NbPoseNodes", static_cast<int32_t>(skin.joints.size() + 1));
  const auto add = [&](Id node, const Mat4& world) {
    Record& entry = pose.add("PoseNode");
    entry.add("Node", node);
    entry.add("Matrix", numbers_of(world));
  };
  add(mesh_node, Mat4());
  for (size_t i = 0; i < skin.joints.size(); ++i)
    add(nodes[skin.joints[i]], skin.inverse_binds[i].inverse());
}

}  // namespace

void add_skin(Document& document, const Mesh& mesh, const Skin& skin, std::span<const Id> nodes,
              Id mesh_node, Id geometry) {
  std::vector<std::vector<int32_t>> vertices(skin.joints.size());
  std::vector<std::vector<double>> weights(skin.joints.size());
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    for_each_influence(mesh, vertex, [&](size_t joint, double weight) {
      vertices[joint].push_back(static_cast<int32_t>(vertex));
      weights[joint].push_back(weight);
    });
  }
  add_bind_pose(document, skin, nodes, mesh_node);
  const Object deformer = document.add("Deformer", "Deformer", "skin", "Skin");
  deformer.record.add("Version", 101);
  deformer.record.add("Link_DeformAcuracy", 50.0);  // sic
  document.connect(deformer.id, geometry);
  for (size_t i = 0; i < skin.joints.size(); ++i) {
    const Object cluster = document.add("Deformer", "SubDeformer", "cluster", "Cluster");
    cluster.record.add("Version", 100);
    cluster.record.add("UserData", "", "");
    if (!vertices[i].empty()) {
      cluster.record.add("Indexes", std::move(vertices[i]));
      cluster.record.add("Weights", std::move(weights[i]));
    }
    cluster.record.add("Transform", numbers_of(skin.inverse_binds[i]));
    cluster.record.add("TransformLink", numbers_of(skin.inverse_binds[i].inverse()));
    document.connect(cluster.id, deformer.id);
    document.connect(nodes[skin.joints[i]], cluster.id);
  }
}

std::vector<Id> add_morphs(Document& document, const Mesh& mesh, std::span<const double> weights,
                           Id geometry) {
  std::vector<Id> channels;
  if (mesh.morph_offsets.empty()) return channels;
  const Object deformer = document.add("Deformer", "Deformer", "morphs", "BlendShape");
  deformer.record.add("Version", 100);
  document.connect(deformer.id, geometry);
  for (size_t target = 0; target < mesh.morph_offsets.size(); ++target) {
    std::vector<int32_t> vertices;
    std::vector<double> offsets;
    std::vector<double> normals;
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
      const Vec3f& offset = mesh.morph_offsets[target][i];
      const Vec3f& normal = mesh.morph_normals[target][i];
      if (i > 0 && offset == Vec3f(0) && normal == Vec3f(0)) continue;
      vertices.push_back(static_cast<int32_t>(i));
      offsets.insert(offsets.end(), {offset.x, offset.y, offset.z});
      normals.insert(normals.end(), {normal.x, normal.y, normal.z});
    }
    const Object shape = document.add("Geometry", "Geometry", mesh.morph_names[target], "Shape");
    shape.record.add("Version", 100);
    shape.record.add("Indexes", std::move(vertices));
    shape.record.add("Vertices", std::move(offsets));
    shape.record.add("Normals", std::move(normals));
    const Object channel =
        document.add("Deformer", "SubDeformer", mesh.morph_names[target], "BlendShapeChannel");
    channel.record.add("Version", 100);
    channel.record.add("DeformPercent", target < weights.size() ? 100 * weights[target] : 0);
    channel.record.add("FullWeights", std::vector{100.0});
    document.connect(channel.id, deformer.id);
    document.connect(shape.id, channel.id);
    channels.push_back(channel.id);
  }
  return channels;
}

}  // namespace vatbake::io::fbx
