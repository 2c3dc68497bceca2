#include "io/fbx/read/deformers.h"

#include "sim/scene/deform.h"

namespace vatbake::io::fbx {
namespace {

/// One value for each vertex, from one for each control point.
template <class T>
std::vector<T> at_vertices(const std::vector<T>& values, const Polygons& polygons) {
  std::vector<T> spread;
  spread.reserve(polygons.points.size());
  for (const uint32_t point : polygons.points) spread.push_back(values[point]);
  return spread;
}

/// Calls `visit` with each control point that the record lists, and its place in that list.
/// Exporters keep the entries of points that were deleted, so those are passed over.
template <class Visit>
void for_each_listed(const Record& record, size_t entries, const Polygons& polygons, Visit visit) {
  const std::vector<int64_t> points = record["Indexes"].integers();
  if (entries > 0 && entries < points.size()) throw damaged("a skin or a shape is incomplete");
  for (size_t i = 0; i < std::min(points.size(), entries); ++i) {
    if (const auto point = static_cast<size_t>(points[i]); point < polygons.point_count)
      visit(point, i);
  }
}

std::vector<Vec3f> shape_vectors(const Record& shape, std::string_view name,
                                 std::span<const double> percents, const Polygons& polygons) {
  const std::vector<double> numbers = shape[name].numbers();
  std::vector vectors(polygons.point_count, Vec3f(0));
  for_each_listed(shape, numbers.size() / 3, polygons, [&](size_t point, size_t i) {
    vectors[point] = Vec3(numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]) *
                     (percents.size() == numbers.size() / 3 ? percents[i] / 100 : 1);
  });
  return at_vertices(vectors, polygons);
}

Mat4 matrix_in(const Record& record) {
  const std::vector<double> numbers = record.numbers();
  if (numbers.size() != 16) throw damaged("a bind matrix is incomplete");
  Mat4 matrix;
  for (size_t i = 0; i < 16; ++i) matrix.x[i / 4][i % 4] = numbers[i];
  return matrix;
}

/// A cluster that lacks its matrices was bound as the nodes stand.
Mat4 inverse_bind_of(const Record& cluster, size_t joint, size_t own_node, const Model& model) {
  if (cluster["Transform"].exists()) return matrix_in(cluster["Transform"]);
  const std::vector<Mat4> world = world_transforms(model);
  const Record& link = cluster["TransformLink"];
  return world[own_node] * (link.exists() ? matrix_in(link) : world[joint]).inverse();
}

void add_dual_quaternion_shares(const Record& skin, const Polygons& polygons, Mesh& mesh) {
  const std::string_view type = skin["SkinningType"].text();
  std::vector shares(polygons.point_count, type == "DualQuaternion" ? 1.0F : 0.0F);
  const std::vector<double> blend =
      type == "Blend" ? skin["BlendWeights"].numbers() : std::vector<double>();
  for_each_listed(skin, blend.size(), polygons, [&](size_t point, size_t i) {
    shares[point] = blend[i] > 0 ? static_cast<float>(std::min(blend[i], 1.0)) : 0;
  });
  if (std::ranges::any_of(shares, [](float share) { return share > 0; }))
    mesh.dual_quaternion_sets = {at_vertices(shares, polygons)};
}

}  // namespace

void BlendChannel::add_weights(double percent, std::vector<double>& weights) const {
  // The base mesh is a stop too, at 0.
  std::vector<std::pair<double, size_t>> stops{{0, shapes.size()}};
  for (size_t i = 0; i < shapes.size(); ++i) stops.emplace_back(full_at[i], i);
  std::ranges::sort(stops);
  size_t high = 1;
  while (high + 1 < stops.size() && stops[high].first < percent) ++high;
  const double span = stops[high].first - stops[high - 1].first;
  const double share = span > 0 ? (percent - stops[high - 1].first) / span : 0;
  for (size_t i = 0; i < shapes.size(); ++i)
    weights.push_back((stops[high].second == i ? share : 0) +
                      (stops[high - 1].second == i ? 1 - share : 0));
}

const Element* geometry_of(const Element& node) {
  const std::vector<const Element*> geometries = node.children("Geometry", "Mesh");
  return geometries.empty() ? nullptr : geometries[0];
}

std::vector<BlendChannel> blend_channels(const Element& geometry) {
  std::vector<BlendChannel> channels;
  for (const Element* deformer : geometry.children("Deformer", "BlendShape")) {
    for (const Element* source : deformer->children("Deformer", "BlendShapeChannel")) {
      const Record& record = *source->record;
      BlendChannel channel{source, source->children("Geometry", "Shape"),
                           record["FullWeights"].numbers(),
                           source->number("DeformPercent", record["DeformPercent"].number())};
      const size_t count = channel.shapes.size();
      const auto is_usable = [](double percent) { return percent != 0 && std::isfinite(percent); };
      if (channel.full_at.size() != count || !std::ranges::all_of(channel.full_at, is_usable)) {
        channel.full_at.clear();
        for (size_t i = 1; i <= count; ++i)
          channel.full_at.push_back(100 * static_cast<double>(i) / static_cast<double>(count));
      }
      if (count > 0) channels.push_back(std::move(channel));
    }
  }
  return channels;
}

void add_morphs(std::span<const BlendChannel> channels, const Polygons& polygons,
                const Scene& scene, Mesh& mesh) {
  for (const BlendChannel& channel : channels) {
    // Blender puts a shape's vertex group here, as a percentage for each of its vertices.
    std::vector<double> percents = (*channel.element->record)["FullWeights"].numbers();
    if (!scene.is_blenders() || percents.size() < 2) percents.clear();
    for (const Element* shape : channel.shapes) {
      mesh.morph_offsets.push_back(shape_vectors(*shape->record, "Vertices", percents, polygons));
      mesh.morph_normals.push_back(shape_vectors(*shape->record, "Normals", percents, polygons));
      mesh.morph_names.push_back((shape->name().empty() ? channel.element : shape)->name());
    }
  }
}

std::optional<Skin> add_skin(const Element& geometry, const Polygons& polygons,
                             const std::map<const Element*, size_t>& node_indices, size_t own_node,
                             const Model& model, Import& import, Mesh& mesh) {
  const std::vector<const Element*> skins = geometry.children("Deformer", "Skin");
  if (skins.empty()) return std::nullopt;
  if (skins.size() > 1) import.unsupported.insert("a second skin on one mesh");
  Skin skin;
  std::vector<std::vector<Influence>> influences(polygons.point_count);
  for (const Element* cluster : skins[0]->children("Deformer", "Cluster")) {
    const Record& record = *cluster->record;
    const std::vector<const Element*> bones = cluster->children("Model");
    const std::vector<double> weights = record["Weights"].numbers();
    if (bones.empty() || !node_indices.contains(bones[0])) {
      if (!weights.empty()) import.unsupported.insert("weights for bones that are not in the file");
      continue;
    }
    if (record["Mode"].text() == "Additive") import.unsupported.insert("additive skin weights");
    for_each_listed(record, weights.size(), polygons, [&](size_t point, size_t i) {
      if (weights[i] > 0) influences[point].push_back({skin.joints.size(), weights[i]});
    });
    skin.joints.push_back(node_indices.at(bones[0]));
    skin.inverse_binds.push_back(inverse_bind_of(record, skin.joints.back(), own_node, model));
  }
  if (skin.joints.empty()) return std::nullopt;
  influences = at_vertices(influences, polygons);
  const size_t own_joint = skin.joints.size();
  for (std::vector<Influence>& list : influences) {
    if (!list.empty()) continue;
    list.push_back({own_joint, 1});
    skin.joints.resize(own_joint + 1, own_node);
    skin.inverse_binds.resize(own_joint + 1);
  }
  set_influences(mesh, std::move(influences));
  add_dual_quaternion_shares(*skins[0]->record, polygons, mesh);
  return skin;
}

}  // namespace vatbake::io::fbx
