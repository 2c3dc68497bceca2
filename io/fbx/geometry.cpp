#include "io/fbx/geometry.h"

#include <fmt/core.h>

#include <set>

namespace vatbake::io::fbx {
namespace {

template <class Vector>
void push(std::vector<double>& numbers, const Vector& v) {
  for (int i = 0; i < static_cast<int>(Vector::dimensions()); ++i) numbers.push_back(v[i]);
}

/// A layer is a list of elements, at most one of each kind. Each further UV set needs another.
class Layers {
 public:
  explicit Layers(Record& geometry) : geometry_(geometry) {}

  Record& add(const std::string& kind, size_t layer, const std::string& name, const char* mapping,
              const char* reference) {
    Record& element = geometry_.add("LayerElement" + kind, static_cast<int32_t>(layer));
    element.add("Version", 101);
    element.add("Name", name);
    element.add("MappingInformationType", mapping);
    element.add("ReferenceInformationType", reference);
    kinds_.resize(std::max(kinds_.size(), layer + 1));
    kinds_[layer].push_back(element.name);
    return element;
  }

  void finish() {
    for (size_t i = 0; i < kinds_.size(); ++i) {
      Record& layer = geometry_.add("Layer", static_cast<int32_t>(i));
      layer.add("Version", 100);
      for (const std::string& kind : kinds_[i]) {
        Record& element = layer.add("LayerElement");
        element.add("Type", kind);
        element.add("TypedIndex", static_cast<int32_t>(i));
      }
    }
  }

 private:
  Record& geometry_;
  std::vector<std::vector<std::string>> kinds_;
};

void add_directions(Layers& layers, const Mesh& mesh, std::span<const int32_t> corners) {
  const auto add = [&](const std::string& kind, const std::string& name, auto direction_of) {
    std::vector<double> numbers;
    for (const int32_t corner : corners) push(numbers, direction_of(static_cast<size_t>(corner)));
    layers.add(kind, 0, name, "ByPolygonVertex", "Direct").add(kind + "s", std::move(numbers));
  };
  add("Normal", "", [&](size_t i) { return mesh.normals[i]; });
  if (mesh.tangents.empty()) return;
  add("Binormal", "uv0", [&](size_t i) {
    return Vec3(mesh.normals[i]).cross(xyz(mesh.tangents[i])) * mesh.tangents[i].w;
  });
  add("Tangent", "uv0", [&](size_t i) { return xyz(mesh.tangents[i]); });
}

void add_sets(Layers& layers, const Mesh& mesh, const std::vector<int32_t>& corners) {
  for (size_t set = 0; set < mesh.color_sets.size(); ++set) {
    std::vector<double> numbers;
    for (const Vec4f& color : mesh.color_sets[set]) push(numbers, color);
    Record& element =
        layers.add("Color", set, fmt::format("color{}", set), "ByPolygonVertex", "IndexToDirect");
    element.add("Colors", std::move(numbers));
    element.add("ColorIndex", corners);
  }
  for (size_t set = 0; set < mesh.uv_sets.size(); ++set) {
    std::vector<double> numbers;
    for (const Vec2f& uv : mesh.uv_sets[set]) push(numbers, Vec2(uv.x, 1.0 - uv.y));
    Record& element =
        layers.add("UV", set, fmt::format("uv{}", set), "ByPolygonVertex", "IndexToDirect");
    element.add("UV", std::move(numbers));
    element.add("UVIndex", corners);
  }
}

}  // namespace

std::vector<uint32_t> material_slots(const Mesh& mesh) {
  std::set<uint32_t> used;
  for (const Triangle& triangle : mesh.triangles) used.insert(triangle.material);
  return {used.begin(), used.end()};
}

Id add_geometry(Document& document, const std::string& name, const Mesh& mesh) {
  const std::vector<uint32_t> slots = material_slots(mesh);
  std::vector<double> positions;
  for (const Vec3& position : mesh.positions) push(positions, position);
  std::vector<int32_t> corners;
  std::vector<int32_t> polygons;  // each one's last corner is inverted
  std::vector<int32_t> materials;
  for (const Triangle& triangle : mesh.triangles) {
    corners.insert(corners.end(), triangle.corners.begin(), triangle.corners.end());
    polygons.insert(polygons.end(), corners.end() - 3, corners.end());
    polygons.back() = ~polygons.back();
    materials.push_back(
        static_cast<int32_t>(std::ranges::lower_bound(slots, triangle.material) - slots.begin()));
  }
  const Object geometry = document.add("Geometry", "Geometry", name, "Mesh");
  geometry.record.add("GeometryVersion", 124);
  geometry.record.add("Vertices", std::move(positions));
  geometry.record.add("PolygonVertexIndex", std::move(polygons));
  Layers layers(geometry.record);
  add_directions(layers, mesh, corners);
  add_sets(layers, mesh, corners);
  layers.add("Material", 0, "", "ByPolygon", "IndexToDirect")
      .add("Materials", std::move(materials));
  layers.finish();
  return geometry.id;
}

}  // namespace vatbake::io::fbx
