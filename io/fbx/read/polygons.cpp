#include "io/fbx/read/polygons.h"

#include "io/assimp/reader.h"
#include "io/image/picture.h"
#include "sim/core/limits.h"

namespace vatbake::io::fbx {
namespace {

struct LayerKind {
  std::string_view element;
  const char* values;
  const char* indices;
  size_t width;
  int32_t most;
};

constexpr std::array<LayerKind, 5> layer_kinds{{
    {"LayerElementNormal", "Normals", "NormalsIndex", 3, 1},
    {"LayerElementTangent", "Tangents", "TangentsIndex", 3, 1},
    {"LayerElementBinormal", "Binormals", "BinormalsIndex", 3, 1},
    {"LayerElementUV", "UV", "UVIndex", 2, most_uv_sets},
    {"LayerElementColor", "Colors", "ColorIndex", 4, most_uv_sets},
}};

/// Each list has an entry for each corner of each polygon.
struct Corners {
  std::vector<uint32_t> points;
  std::vector<uint32_t> polygons;
  std::vector<int32_t> as_stored;  // the points, with each polygon's last one inverted
};

Corners read_corners(const Record& geometry, size_t point_count) {
  Corners corners;
  uint32_t polygon = 0;
  for (const int64_t stored : geometry["PolygonVertexIndex"].integers()) {
    const auto point = static_cast<uint64_t>(stored < 0 ? ~stored : stored);
    if (point >= point_count) throw damaged("a polygon has a vertex that its mesh lacks");
    corners.points.push_back(static_cast<uint32_t>(point));
    corners.polygons.push_back(stored < 0 ? polygon++ : polygon);
    corners.as_stored.push_back(static_cast<int32_t>(stored));
  }
  if (!corners.points.empty() && corners.as_stored.back() >= 0)
    corners.as_stored.back() = ~corners.as_stored.back();
  enforce(triangle_limit, corners.points.size() / 4);
  return corners;
}

/// Which entry of a layer belongs to a corner.
size_t entry_for(std::string_view mapping, const Corners& corners, size_t corner) {
  if (mapping == "ByPolygonVertex") return corner;
  if (mapping == "ByPolygon") return corners.polygons[corner];
  return mapping == "AllSame" ? 0 : corners.points[corner];
}

/// Assimp drops the layers of most mappings and trusts their indices, so each gets a checked index
/// for each corner. Gives false if it has no values.
bool copy_layer(const Record& source, const LayerKind& kind, int32_t number, const Corners& corners,
                Record& geometry) {
  std::vector<double> values = source[kind.values].numbers();
  const size_t count = values.size() / kind.width;
  const std::string_view mapping = source["MappingInformationType"].text();
  if (count == 0 || mapping == "NoMappingInformation") return false;
  std::vector<int64_t> stored;
  if (source["ReferenceInformationType"].text() != "Direct")
    stored = source[kind.indices].integers();
  std::vector<int32_t> indices(corners.points.size());
  for (size_t corner = 0; corner < indices.size(); ++corner) {
    size_t entry = entry_for(mapping, corners, corner);
    if (!stored.empty()) entry = entry < stored.size() ? static_cast<size_t>(stored[entry]) : count;
    indices[corner] = static_cast<int32_t>(std::min(entry, count));
  }
  values.resize(count * kind.width);
  values.resize(values.size() + kind.width, kind.width == 4 ? 1 : 0);  // for corners with none
  Record& element = geometry.add(std::string(kind.element), number);
  element.add("MappingInformationType", "ByPolygonVertex");
  element.add("ReferenceInformationType", "IndexToDirect");
  element.add(kind.values, std::move(values));
  element.add(kind.indices, std::move(indices));
  return true;
}

void copy_layers(const Record& source, const Corners& corners, Record& geometry, Import& import) {
  Record& layer = geometry.add("Layer", 0);
  layer.add("Version", 100);  // Assimp refuses an empty layer
  for (const LayerKind& kind : layer_kinds) {
    int32_t number = 0;
    for (const Record& element : source.children) {
      if (element.name != kind.element) continue;
      if (number == most_uv_sets) import.unsupported.insert("UV and colour sets after the eighth");
      if (number == kind.most || !copy_layer(element, kind, number, corners, geometry)) continue;
      Record& entry = layer.add("LayerElement");
      entry.add("Type", std::string(kind.element));
      entry.add("TypedIndex", number++);
    }
  }
}

void set_slots(const Record& geometry, const Corners& corners, Mesh& mesh) {
  const Record& layer = geometry["LayerElementMaterial"];
  const std::vector<int64_t> slots = layer["Materials"].integers();
  const std::string_view mapping = layer["MappingInformationType"].text();
  for (Triangle& triangle : mesh.triangles) {
    const size_t entry = entry_for(mapping, corners, triangle.corners[0]);
    triangle.material = entry < slots.size() ? static_cast<uint32_t>(slots[entry]) : 0;
  }
}

}  // namespace

std::map<const Element*, Polygons> read_polygons(const Scene& scene, Import& import) {
  Document document;
  std::vector<std::pair<const Element*, Corners>> sources;
  std::map<const Element*, Polygons> all;
  for (const Element* source : scene.in_order) {
    if (source->record->name != "Geometry" || source->subclass() != "Mesh") continue;
    std::vector<double> places = (*source->record)["Vertices"].numbers();
    places.resize(places.size() / 3 * 3);
    Corners corners = read_corners(*source->record, places.size() / 3);
    if (corners.points.empty()) continue;
    if (!std::ranges::all_of(places, [](double x) { return std::abs(x) < 1e18; })) {
      throw Error(Fault::input,
                  "\"{}\" has a vertex that is not a number. Fix it in the source file.",
                  (source->targets.empty() ? source : source->targets[0].element)->name());
    }
    all[source].point_count = places.size() / 3;
    const Object geometry = document.add("Geometry", "Geometry", "mesh", "Mesh");
    geometry.record.add("Vertices", std::move(places));
    geometry.record.add("PolygonVertexIndex", std::move(corners.as_stored));
    copy_layers(*source->record, corners, geometry.record, import);
    const Object node = document.add("Model", "Model", std::to_string(sources.size()), "Mesh");
    node.record.add("Properties70");
    document.connect(node.id, scene_root);
    document.connect(geometry.id, node.id);
    sources.emplace_back(source, std::move(corners));
  }
  if (sources.empty()) return all;
  std::vector<Mesh> meshes =
      read_bare_meshes(std::move(document).encode(30, {.deflates = false}), "fbx", import);
  for (size_t i = 0; i < sources.size(); ++i) {
    auto& [source, corners] = sources[i];
    Polygons& polygons = all[source];
    polygons.mesh = std::move(checked_at(meshes, i, "mesh"));
    if (polygons.mesh.positions.size() != corners.points.size())
      throw damaged("a mesh's polygons cannot be read");
    set_slots(*source->record, corners, polygons.mesh);
    polygons.points = std::move(corners.points);
    polygons.faces = std::move(corners.polygons);
    if (scene.creator == own_creator) continue;  // an engine's mesh, whose colours are linear
    for (auto& set : polygons.mesh.color_sets) std::ranges::transform(set, set.begin(), to_linear);
  }
  return all;
}

}  // namespace vatbake::io::fbx
