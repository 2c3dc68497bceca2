#include "io/fbx/read/reader.h"

#include "io/fbx/read/clips.h"
#include "io/fbx/read/deformers.h"
#include "io/fbx/read/materials.h"

namespace vatbake::io {
namespace fbx {
namespace {

StatedSpace space_of(const Element& settings) {
  const double centimetres = settings.number("UnitScaleFactor", 1);
  if (!(centimetres > 0 && centimetres < 1e12)) throw damaged("its unit is not a length");
  StatedSpace space{centimetres / 100};
  Mat4 axes(0.0);
  axes[3][3] = 1;
  int target = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const int64_t axis = settings.property(name).integer(4, target);
    const bool is_negative = settings.number(name + "Sign", 1) < 0;
    if (axis < 0 || axis > 2) return space;
    axes[static_cast<int>(axis)][target++] = is_negative ? -1 : 1;
    if (name == "UpAxis") space.up = {is_negative ? '-' : '+', static_cast<char>('x' + axis)};
  }
  if (axes.determinant() != 0) space.to_y_up = axes;
  return space;
}

void add_nodes(std::span<const SourceNode> nodes, SampleBudget& budget, Model& model) {
  const std::vector<Series> rest = sample_nodes(nodes, {}, std::array{0.0}, budget);
  model.nodes.push_back({"RootNode"});
  for (size_t i = 1; i < nodes.size(); ++i) {
    const SourceNode& node = nodes[i];
    size_t parent = nodes[node.parent].index;
    const auto add = [&](std::string name, const Transform& local) {
      model.nodes.push_back(
          {.name = std::move(name), .parent = parent, .local = local.matrix(), .factors = local});
      parent = model.nodes.size() - 1;
    };
    if (node.has_helper) add("unscale_" + node.element->name(), helper_of(rest[i][0]));
    add(node.element->name(), local_of(node, rest[i][0]));
    model.nodes.back().is_hidden = !node.is_ever_shown || node.element->number("Show", 1) == 0;
  }
}

/// Moves a node's mesh, and not its children.
Mat4 geometric_transform(const Element& node) {
  return compose(node.vector("GeometricTranslation", Vec3(0)),
                 from_degrees(node.vector("GeometricRotation", Vec3(0))),
                 node.vector("GeometricScaling", Vec3(1)));
}

class MeshReader {
 public:
  MeshReader(const Scene& scene, std::span<const SourceNode> nodes, Import& import, Model& model)
      : scene_(scene), import_(import), model_(model), polygons_(read_polygons(scene, import)) {
    for (const SourceNode& node : nodes) node_indices_[node.element] = node.index;
  }

  void add_mesh(const SourceNode& source) {
    const Element* geometry = geometry_of(*source.element);
    if (!polygons_.contains(geometry)) return;
    Node& node = model_.nodes[source.index];
    const std::vector<BlendChannel> channels = blend_channels(*geometry);
    for (const BlendChannel& channel : channels)
      channel.add_weights(channel.rest, node.morph_weights);
    const Mat4 placed = geometric_transform(*source.element);
    const std::vector<const Element*> slots = source.element->children("Material");
    Instance instance(geometry, slots, {placed.getValue(), placed.getValue() + 16});
    if (const auto same = instances_.find(instance); same != instances_.end()) {
      node.mesh = same->second;
      return;
    }
    const Polygons& polygons = polygons_.at(geometry);
    Mesh mesh = polygons.mesh;
    set_materials(slots, *geometry, mesh);
    add_morphs(channels, polygons, scene_, mesh);
    if (auto skin =
            add_skin(*geometry, polygons, node_indices_, source.index, model_, import_, mesh)) {
      node.skin = model_.skins.size();
      model_.skins.push_back(std::move(*skin));
    }
    import_.add_to_topology(std::as_bytes(std::span(polygons.points)));
    import_.add_to_topology(std::as_bytes(std::span(polygons.faces)));
    node.mesh = model_.meshes.size();
    model_.meshes.push_back(transformed(import_.sound_mesh(std::move(mesh)), placed));
    if (!node.skin && is_finite(slant * placed)) instances_[std::move(instance)] = *node.mesh;
  }

 private:
  /// Nodes share a mesh if they agree in its geometry, its materials and its geometric transform.
  using Instance = std::tuple<const Element*, std::vector<const Element*>, std::vector<double>>;

  void set_materials(std::span<const Element* const> slots, const Element& geometry, Mesh& mesh) {
    Palette& palette = model_.palette;
    for (Triangle& triangle : mesh.triangles) {
      const Element* source = triangle.material < slots.size() ? slots[triangle.material] : nullptr;
      const auto [entry, is_new] = materials_.try_emplace(source, palette.materials.size());
      triangle.material = static_cast<uint32_t>(entry->second);
      if (!is_new) continue;
      Material material{"DefaultMaterial", {0.8F, 0.8F, 0.8F, 1}};
      if (source != nullptr) material = read_material(*source, geometry, scene_, import_, palette);
      palette.materials.push_back(std::move(material));
    }
  }

  const Scene& scene_;
  Import& import_;
  Model& model_;
  std::map<const Element*, Polygons> polygons_;
  std::map<const Element*, size_t> node_indices_;
  std::map<const Element*, size_t> materials_;
  std::map<Instance, size_t> instances_;
};

void note_unsupported_objects(const Scene& scene, Import& import) {
  for (const Element* element : scene.in_order) {
    const std::string& kind = element->record->name;
    const std::string_view subclass = element->subclass();
    if (kind == "Constraint" && subclass != "Character" && element->number("Active", 1) != 0)
      import.unsupported.insert("constraints that are not baked to keys");
    if (subclass == "VertexCacheDeformer") import.unsupported.insert("vertex caches");
    if (kind != "Geometry") continue;
    if (subclass.find("Surface") != std::string::npos || subclass == "Nurbs" || subclass == "Patch")
      import.unsupported.insert("NURBS and patch surfaces");
    if (subclass == "Line" || subclass == "NurbsCurve") ++import.skipped_lines;
  }
}

void note_unsupported_keys(const Scene& scene, std::span<const Take> takes, Import& import) {
  for (const Take& take : takes) {
    for (const auto& [target, values] : take.properties) {
      const std::string& kind = scene.elements.at(target.first).record->name;
      if (!take.varies(values)) continue;
      if (kind == "Material" || kind == "Texture") import.unsupported.insert("animated materials");
      if (target.second.starts_with("Geometric"))
        import.unsupported.insert("animated geometric transforms");
    }
  }
}

}  // namespace
}  // namespace fbx

ModelFile read_fbx(Import& import) {
  const fbx::Scene scene = fbx::read_scene(import.bytes);
  fbx::SampleBudget budget(import.bytes.size());
  const std::vector<fbx::Take> takes = fbx::read_takes(scene);
  const std::vector<fbx::SourceNode> nodes = fbx::read_nodes(scene, takes, budget);
  ModelFile file{.format = "Autodesk FBX", .space = fbx::space_of(scene.settings)};
  fbx::add_nodes(nodes, budget, file.model);
  fbx::MeshReader meshes(scene, nodes, import, file.model);
  for (const fbx::SourceNode& node : nodes) meshes.add_mesh(node);
  for (const fbx::Take& take : takes)
    file.model.clips.push_back(fbx::read_clip(take, nodes, file.model, budget, import));
  fbx::note_unsupported_objects(scene, import);
  fbx::note_unsupported_keys(scene, takes, import);
  file.origin.has_point_indices = true;
  return file;
}

}  // namespace vatbake::io
