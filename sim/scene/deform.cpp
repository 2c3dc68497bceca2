#include "sim/scene/deform.h"

#include "sim/core/assert.h"

namespace vatbake {
namespace {

/// Mixes the joints' turns and moves as dual quaternions, so that a twisted limb keeps its volume
/// (Kavan and others, 2008). Their scales are mixed apart, and applied first.
Mat4 dual_quaternion_mix(const Mesh& mesh, size_t vertex, std::span<const Transform> joints) {
  Quat real(0, 0, 0, 0);
  Quat dual = real;
  Vec3 scale(0);
  const Quat& first = joints[static_cast<size_t>(mesh.joint_sets[0][vertex].x)].turn;
  for_each_influence(mesh, vertex, [&](size_t index, double weight) {
    const Transform& joint = joints[index];
    const Quat turn = joint.turn * ((joint.turn ^ first) < 0 ? -weight : weight);
    real += turn;
    dual += Quat(0, joint.move) * turn;
    scale += joint.scale * weight;
  });
  return compose((dual * real.inverse()).v, real.normalized(), scale);
}

void take_face_normals(Mesh& mesh) {
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3 normal = area_vector(corners_of(mesh, triangle)).normalized();
    if (normal == Vec3(0)) continue;
    for (const uint32_t corner : triangle.corners) mesh.normals[corner] = normal;
  }
}

void skin(Mesh& mesh, const Skin& skin, std::span<const Mat4> world) {
  std::vector<Mat4> joints;
  for (size_t i = 0; i < skin.joints.size(); ++i)
    joints.push_back(skin.inverse_binds[i] * world[skin.joints[i]]);
  std::vector<Transform> factors;
  if (!mesh.dual_quaternion_sets.empty())
    std::ranges::transform(joints, std::back_inserter(factors), factors_of);
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    Mat4 matrix(0.0);
    for_each_influence(mesh, i,
                       [&](size_t joint, double weight) { matrix += joints[joint] * weight; });
    if (!factors.empty())
      matrix = mix(matrix, dual_quaternion_mix(mesh, i, factors), mesh.dual_quaternion_sets[0][i]);
    const auto turned = [&](Vec3 v) {
      matrix.multDirMatrix(v, v);
      return v;
    };
    mesh.positions[i] *= matrix;
    if (const Vec3 normal = turned(mesh.normals[i]); normal != Vec3(0))
      mesh.normals[i] = normal.normalized();
    if (!mesh.tangents.empty())
      mesh.tangents[i] =
          make_tangent(mesh.normals[i], turned(xyz(mesh.tangents[i])), mesh.tangents[i].w);
  }
}

}  // namespace

std::vector<Mat4> world_transforms(const Model& model, const Clip& clip, double time) {
  std::vector<std::optional<Transform>> keyed(model.nodes.size());
  for (const Track& track : clip.tracks) {
    const Node& node = model.nodes[track.node];
    if (!keyed[track.node])
      keyed[track.node] = node.factors ? *node.factors : factors_of(node.local);
    sample(track, time, *keyed[track.node]);
  }
  std::vector<Mat4> world;
  world.reserve(keyed.size());
  for (size_t i = 0; i < keyed.size(); ++i) {
    const Node& node = model.nodes[i];
    const Mat4 local = keyed[i] ? keyed[i]->matrix() : node.local;
    world.push_back(node.parent ? local * world[*node.parent] : local);
  }
  return world;
}

std::vector<double> morph_weights(const Model& model, const Clip& clip, size_t node, double time) {
  for (const Track& track : clip.tracks) {
    if (track.node == node && track.property == Property::morph) return morph_weights(track, time);
  }
  return model.nodes[node].morph_weights;
}

void morph(Mesh& mesh, std::span<const double> weights) {
  bool is_morphed = false;
  for (size_t target = 0; target < std::min(weights.size(), mesh.morph_offsets.size()); ++target) {
    for (size_t i = 0; weights[target] != 0 && i < mesh.positions.size(); ++i) {
      mesh.positions[i] += Vec3(mesh.morph_offsets[target][i]) * weights[target];
      mesh.normals[i] += mesh.morph_normals[target][i] * static_cast<float>(weights[target]);
      is_morphed = true;
    }
  }
  for (size_t i = 0; is_morphed && i < mesh.normals.size(); ++i) mesh.normals[i].normalize();
  if (is_morphed && mesh.is_flat) take_face_normals(mesh);
  mesh.is_flat = false;
  mesh.morph_offsets = mesh.morph_normals = {};
  mesh.morph_names = {};
}

Mesh deformed(const Model& model, size_t node, std::span<const Mat4> world,
              std::span<const double> morph_weights) {
  VATBAKE_ASSERT(node < model.nodes.size() && model.nodes[node].mesh);
  const Node& owner = model.nodes[node];
  Mesh mesh = model.meshes[owner.mesh.value()];
  morph(mesh, morph_weights);
  if (owner.skin) skin(mesh, model.skins[*owner.skin], world);
  mesh.joint_sets = mesh.weight_sets = {};
  mesh.dual_quaternion_sets = {};
  return owner.skin ? std::move(mesh) : transformed(std::move(mesh), world[node]);
}

Mat4 bind_shape(const Skin& skin, std::span<const Mat4> rest_world) {
  const auto topmost =
      static_cast<size_t>(std::ranges::min_element(skin.joints) - skin.joints.begin());
  return skin.inverse_binds[topmost] * rest_world[skin.joints[topmost]];
}

void set_influences(Mesh& mesh, std::vector<std::vector<Influence>> influences) {
  mesh.joint_sets = mesh.weight_sets = {};
  for (size_t vertex = 0; vertex < influences.size(); ++vertex) {
    std::vector<Influence> list;
    double sum = 0;
    for (const auto& [joint, weight] : influences[vertex]) {
      const auto same = std::ranges::find(list, joint, &Influence::joint);
      (same == list.end() ? list.emplace_back(Influence{joint}) : *same).weight += weight;
      sum += weight;
    }
    if (list.empty()) list.push_back({0, sum = 1});
    std::ranges::stable_sort(list, std::greater(), &Influence::weight);
    for (size_t i = 0; i < list.size(); ++i) {
      if (i / 4 == mesh.joint_sets.size()) {
        mesh.joint_sets.emplace_back(influences.size(), Vec4f(0));
        mesh.weight_sets.emplace_back(influences.size(), Vec4f(0));
      }
      mesh.joint_sets[i / 4][vertex][static_cast<int>(i % 4)] = static_cast<float>(list[i].joint);
      mesh.weight_sets[i / 4][vertex][static_cast<int>(i % 4)] =
          static_cast<float>(list[i].weight / sum);
    }
  }
}

std::vector<std::vector<Influence>> influences_of(const Mesh& mesh) {
  std::vector<std::vector<Influence>> influences(mesh.positions.size());
  for (size_t i = 0; i < influences.size(); ++i)
    for_each_influence(mesh, i, [&](size_t joint, double weight) {
      influences[i].push_back({joint, weight});
    });
  return influences;
}

}  // namespace vatbake
