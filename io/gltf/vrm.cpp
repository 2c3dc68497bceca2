#include "io/gltf/vrm.h"

#include "io/files/json.h"

namespace vatbake::io {
namespace {

using Json = nlohmann::json;
using Groups = std::vector<std::vector<size_t>>;  // of colliders

Vec3 vector_in(const Json& object, const char* key, const Vec3& fallback = Vec3(0)) {
  if (!object.contains(key)) return fallback;
  const Json& v = object[key];
  return v.is_array() ? Vec3(v.at(0), v.at(1), v.at(2))
                      : Vec3(v.value("x", 0.0), v.value("y", 0.0), v.value("z", 0.0));
}

/// Unity's exporter writes -1 for a reference to something that was deleted.
bool is_unset(const Json& index) {
  return index.is_null() || index == -1;
}

struct Reader {
  const NodeIndices& indices;
  Springs springs;
  Groups groups;

  [[nodiscard]] size_t node(const Json& index) const {
    const std::optional<size_t>& found = checked_at(indices, index.get<int>(), "node");
    if (!found) throw damaged("a spring bone, collider or constraint lies outside the scene");
    return *found;
  }

  /// `values` is the joint itself in VRM 1, and its whole group in VRM 0.
  [[nodiscard]] SpringJoint joint(const Json& values, const Json& spring,
                                  const char* stiffness) const {
    SpringJoint joint{
        .radius = values.value("hitRadius", 0.0),
        .stiffness = values.value(stiffness, 1.0),
        .drag = values.value("dragForce", 0.5),
        .gravity = vector_in(values, "gravityDir", {0, -1, 0}) * values.value("gravityPower", 0.0)};
    if (spring.value("center", -1) >= 0) joint.center = node(spring["center"]);
    for (const Json& group : list_in(spring, "colliderGroups")) {
      if (is_unset(group)) continue;
      const std::vector<size_t>& members = checked_at(groups, group.get<int>(), "collider group");
      joint.colliders.insert(joint.colliders.end(), members.begin(), members.end());
    }
    return joint;
  }

  void read_version_0(const Json& json, const Model& model) {
    for (const Json& group : list_in(json, "colliderGroups")) {
      groups.emplace_back();
      if (is_unset(group.value("node", Json()))) continue;
      for (const Json& sphere : list_in(group, "colliders")) {
        groups.back().push_back(springs.colliders.size());
        springs.colliders.push_back(
            {.node = node(group.at("node")),
             .offset = vector_in(sphere, "offset") * Vec3(1, 1, -1),  // in Unity's axes
             .radius = sphere.value("radius", 0.0)});
      }
    }
    for (const Json& group : list_in(json, "boneGroups")) {
      std::vector<bool> swings(model.nodes.size());
      for (const Json& root : list_in(group, "bones")) {
        if (!is_unset(root)) swings[node(root)] = true;
      }
      for (size_t i = 0; i < swings.size(); ++i) {
        swings[i] = swings[i] || (model.nodes[i].parent && swings[*model.nodes[i].parent]);
        if (!swings[i]) continue;
        SpringJoint& added = springs.joints.emplace_back(joint(group, group, "stiffiness"));  // sic
        added.node = i;
        added.gravity.z *= -1;  // in Unity's axes too
      }
    }
  }

  [[nodiscard]] SpringCollider collider(const Json& json) const {
    const Json shapes = json.value(
        "/extensions/VRMC_springBone_extended_collider/shape"_json_pointer, json.at("shape"));
    if (!shapes.is_object() || shapes.empty()) throw damaged("a collider has no shape");
    const Json& shape = shapes.front();
    SpringCollider collider{.node = node(json.at("node")),
                            .offset = vector_in(shape, "offset"),
                            .radius = shape.value("radius", 0.0),
                            .keeps_in = shape.value("inside", false)};
    if (shapes.contains("capsule")) collider.tail = vector_in(shape, "tail");
    if (shapes.contains("plane")) collider.normal = vector_in(shape, "normal", {0, 0, 1});
    return collider;
  }

  void read_version_1(const Json& json) {
    Groups colliders;  // ours for each of the file's: one, or none
    for (const Json& each : list_in(json, "colliders")) {
      colliders.emplace_back();
      if (is_unset(each.value("node", Json()))) continue;
      colliders.back().push_back(springs.colliders.size());
      springs.colliders.push_back(collider(each));
    }
    for (const Json& group : list_in(json, "colliderGroups")) {
      groups.emplace_back();
      for (const Json& member : list_in(group, "colliders")) {
        if (!is_unset(member))
          std::ranges::copy(checked_at(colliders, member.get<int>(), "collider"),
                            std::back_inserter(groups.back()));
      }
    }
    for (const Json& spring : list_in(json, "springs")) {
      std::vector<Json> joints = list_in(spring, "joints");
      std::erase_if(joints, [](const Json& each) { return is_unset(each.value("node", Json())); });
      for (size_t i = 0; i + 1 < joints.size(); ++i) {
        SpringJoint& added = springs.joints.emplace_back(joint(joints[i], spring, "stiffness"));
        added.node = node(joints[i].at("node"));
        added.tail = node(joints[i + 1].at("node"));
      }
    }
  }
};

}  // namespace

Springs read_springs(const Json& gltf, const NodeIndices& indices, const Model& model) {
  Reader reader{indices};
  if (const auto version_1 = "/extensions/VRMC_springBone"_json_pointer; gltf.contains(version_1)) {
    reader.read_version_1(gltf[version_1]);
  } else {
    reader.read_version_0(
        gltf.value("/extensions/VRM/secondaryAnimation"_json_pointer, Json::object()), model);
  }
  return reader.springs;
}

std::vector<Constraint> read_constraints(const Json& gltf, const NodeIndices& indices,
                                         const Model& model) {
  const auto where = "/extensions/VRMC_node_constraint/constraint"_json_pointer;
  std::vector<Constraint> constraints;
  for (size_t i = 0; i < indices.size(); ++i) {
    const Json& node = gltf.at("nodes").at(i);
    if (!indices[i] || !node.contains(where)) continue;
    for (const auto& [name, kind] : {std::pair("rotation", Constraint::Kind::copy),
                                     {"roll", Constraint::Kind::roll},
                                     {"aim", Constraint::Kind::aim}}) {
      const Json values = node[where].value(name, Json::object());
      if (is_unset(values.value("source", Json()))) continue;
      const std::string axis = values.value("rollAxis", values.value("aimAxis", "X"));
      const Vec3 along(axis.ends_with('X') ? 1 : 0, axis.ends_with('Y') ? 1 : 0,
                       axis.ends_with('Z') ? 1 : 0);
      if (along == Vec3(0)) throw damaged("a constraint has an axis that is not X, Y or Z");
      constraints.push_back({kind, *indices[i], Reader{indices}.node(values["source"]),
                             axis.starts_with("Negative") ? -along : along,
                             std::clamp(values.value("weight", 1.0), 0.0, 1.0)});
    }
  }
  if (!sort_constraints(constraints, model))
    throw damaged("its constraints depend on each other in a circle");
  return constraints;
}

}  // namespace vatbake::io
