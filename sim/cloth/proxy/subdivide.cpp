#include "sim/cloth/proxy/subdivide.h"

#include "sim/cloth/proxy/sheet.h"
#include "sim/scene/deform.h"

namespace vatbake::sim {

Mesh subdivided(Mesh mesh) {
  std::vector<Face> faces;
  for (const Triangle& triangle : mesh.triangles) faces.push_back(triangle.corners);
  const bool is_skinned = !mesh.joint_sets.empty();
  std::vector<std::vector<Influence>> influences = influences_of(mesh);
  std::vector<Face> middles = faces;  // of the edge that starts at each corner
  for (const SharedEdge edge : SheetEdges(faces)) {
    const uint32_t a = edge[0].from;
    const uint32_t b = edge[0].to;
    for (const FaceEdge& side : edge) {
      for (size_t k = 0; k < 3; ++k) {
        if (faces[side.face][k] == side.from)
          middles[side.face][k] = static_cast<uint32_t>(mesh.positions.size());
      }
    }
    for_each_attribute(mesh, [&](auto& values) { values.push_back((values[a] + values[b]) / 2); });
    Vec3f& normal = mesh.normals.back();
    normal = normal == Vec3f(0) ? mesh.normals[a] : normal.normalized();
    if (!mesh.tangents.empty())
      mesh.tangents.back() = make_tangent(normal, xyz(mesh.tangents.back()), mesh.tangents[a].w);
    std::vector<Influence> both = influences[a];
    both.insert(both.end(), influences[b].begin(), influences[b].end());
    for (Influence& influence : both) influence.weight /= 2;
    influences.push_back(std::move(both));
  }
  if (is_skinned) set_influences(mesh, std::move(influences));
  for (size_t i = 0; i < faces.size(); ++i) {
    mesh.triangles[i].corners = middles[i];
    for (size_t k = 0; k < 3; ++k) {
      mesh.triangles.push_back(
          {{faces[i][k], middles[i][k], middles[i][(k + 2) % 3]}, mesh.triangles[i].material});
    }
  }
  return mesh;
}

}  // namespace vatbake::sim
