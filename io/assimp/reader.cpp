#include "io/assimp/reader.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <map>

#include "io/assimp/animation.h"
#include "io/assimp/materials.h"
#include "sim/core/limits.h"

namespace vatbake::io {
namespace {

/// Sends Assimp's requests for further files through `Sidecars`.
class SidecarSystem : public Assimp::IOSystem {
 public:
  explicit SidecarSystem(Sidecars& sidecars) : sidecars_(sidecars) {}

  bool Exists(const char* file) const override { return sidecars_.find(file).has_value(); }

  Assimp::IOStream* Open(const char* file, const char* mode) override {
    const std::optional<Path> path = sidecars_.find(file);
    return path ? files_.Open(path->string().c_str(), mode) : nullptr;
  }

  void Close(Assimp::IOStream* file) override { files_.Close(file); }
  [[nodiscard]] char getOsSeparator() const override { return files_.getOsSeparator(); }

 private:
  Assimp::DefaultIOSystem files_;
  Sidecars& sidecars_;
};

Vec3f to_vector(const aiVector3D& v) {
  return {v.x, v.y, v.z};
}

template <class Convert>
auto each_vertex(const aiMesh& source, Convert convert) {
  std::vector<decltype(convert(0U))> values;
  values.reserve(source.mNumVertices);
  for (unsigned i = 0; i < source.mNumVertices; ++i) values.push_back(convert(i));
  return values;
}

Mesh to_mesh(const aiMesh& source, Import& import) {
  Mesh mesh;
  mesh.positions =
      each_vertex(source, [&](unsigned i) { return Vec3(to_vector(source.mVertices[i])); });
  if (source.HasNormals()) {
    mesh.normals = each_vertex(source, [&](unsigned i) { return to_vector(source.mNormals[i]); });
  }
  if (source.HasNormals() && source.HasTangentsAndBitangents()) {
    mesh.tangents = each_vertex(source, [&](unsigned i) {
      const aiVector3D& tangent = source.mTangents[i];
      const bool mirrored = (source.mNormals[i] ^ tangent) * source.mBitangents[i] < 0;
      return Vec4f(tangent.x, tangent.y, tangent.z, mirrored ? -1.0F : 1.0F);
    });
  }
  for (unsigned set = 0; source.HasTextureCoords(set); ++set) {
    const aiVector3D* uvs = source.mTextureCoords[set];
    mesh.uv_sets.push_back(
        each_vertex(source, [&](unsigned i) { return Vec2f(uvs[i].x, 1 - uvs[i].y); }));
  }
  for (unsigned set = 0; source.HasVertexColors(set); ++set) {
    const aiColor4D* c = source.mColors[set];
    mesh.color_sets.push_back(
        each_vertex(source, [&](unsigned i) { return Vec4f(c[i].r, c[i].g, c[i].b, c[i].a); }));
  }
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices != 3) continue;
    mesh.triangles.push_back(
        {{face.mIndices[0], face.mIndices[1], face.mIndices[2]}, source.mMaterialIndex});
  }
  if (mesh.triangles.size() < source.mNumFaces) ++import.skipped_lines;
  if (import.extension == ".obj" || import.extension == ".fbx") import.settle_triangles(mesh);
  read_morphs(source, mesh);
  return mesh;
}

/// Gives the source of each node.
std::vector<const aiNode*> add_nodes(const aiScene& scene, Model& model) {
  struct Pending {
    const aiNode* node;
    std::optional<size_t> parent;
    size_t depth;
  };
  std::vector<const aiNode*> sources;
  std::vector<Pending> stack{{scene.mRootNode, std::nullopt, 0}};
  while (!stack.empty()) {
    const auto [source, parent, depth] = stack.back();
    stack.pop_back();
    enforce(depth_limit, depth);
    Node node{source->mName.C_Str(), parent, to_matrix(source->mTransformation)};
    if (node.name.starts_with("$$$")) node.name = "root";  // Assimp's name for a file in memory
    for (unsigned i = source->mNumChildren; i-- > 0;) {
      stack.push_back({source->mChildren[i], model.nodes.size(), depth + 1});
    }
    model.nodes.push_back(std::move(node));
    sources.push_back(source);
  }
  return sources;
}

/// An object with several materials is one node with several meshes.
void add_mesh(const aiScene& scene, std::span<const unsigned> parts, const NodesByName& nodes,
              size_t node, Import& import, Model& model) {
  const bool is_skinned =
      std::ranges::any_of(parts, [&](unsigned i) { return scene.mMeshes[i]->HasBones(); });
  Skin skin;
  Mesh whole;
  for (const unsigned part : parts) {
    Mesh mesh = to_mesh(*scene.mMeshes[part], import);
    import.add_to_topology(std::as_bytes(std::span(mesh.triangles)));
    if (is_skinned) read_weights(*scene.mMeshes[part], nodes, node, skin, mesh);
    append(whole, import.sound_mesh(std::move(mesh)));
  }
  model.nodes[node].mesh = model.meshes.size();
  model.meshes.push_back(std::move(whole));
  if (!is_skinned) return;
  model.nodes[node].skin = model.skins.size();
  model.skins.push_back(std::move(skin));
}

Model read_scene(const aiScene& scene, Import& import) {
  Model model;
  const std::vector<const aiNode*> sources = add_nodes(scene, model);
  NodesByName nodes;
  for (size_t i = 0; i < sources.size(); ++i) nodes[sources[i]->mName.C_Str()].push_back(i);
  std::map<std::vector<unsigned>, size_t> first_user;  // instances share their list of meshes
  for (size_t i = 0; i < sources.size(); ++i) {
    const std::span parts(sources[i]->mMeshes, sources[i]->mNumMeshes);
    if (parts.empty()) continue;
    const size_t first = first_user.try_emplace({parts.begin(), parts.end()}, i).first->second;
    if (first == i) add_mesh(scene, parts, nodes, i, import, model);
    model.nodes[i].mesh = model.nodes[first].mesh;
    model.nodes[i].skin = model.nodes[first].skin;
  }
  read_clips(scene, nodes, model);
  model.palette = read_palette(scene, import);
  return model;
}

/// Assimp puts a Collada file's unit and axes on the root, where `--up` could not replace them.
StatedSpace take_root_space(Node& root) {
  const double unit = Vec3(root.local[0][0], root.local[0][1], root.local[0][2]).length();
  if (!(unit > 0)) return {};
  StatedSpace space{unit, "+y", root.local * Mat4().setScale(1 / unit)};
  if (std::abs(space.to_y_up[2][1]) > 0.5) space.up = "+z";
  if (std::abs(space.to_y_up[0][1]) > 0.5) space.up = "+x";
  root.local = Mat4();
  return space;
}

const aiScene& load(Assimp::Importer& importer, Import& import, bool names_collada_nodes) {
  importer.SetIOHandler(new SidecarSystem(import.sidecars));  // the importer owns it
  importer.SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);  // no dummy mesh in BVH
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, names_collada_nodes);
  // Not JoinIdenticalVertices, which merges vertices that differ in later UV sets.
  // The validator would refuse a BVH file for having no mesh.
  const unsigned steps =
      import.extension == ".bvh" ? 0 : aiProcess_ValidateDataStructure | aiProcess_Triangulate;
  const std::string hint = import.extension.substr(import.extension.empty() ? 0 : 1);
  const aiScene* scene =
      importer.ReadFileFromMemory(import.bytes.data(), import.bytes.size(), steps, hint.c_str());
  if (scene != nullptr && scene->mRootNode != nullptr) return *scene;
  if (!importer.IsExtensionSupported(import.extension) ||
      std::string_view(importer.GetErrorString()).starts_with("No suitable reader")) {
    throw Error(Fault::input,
                "is not a model in a format that vatbake reads. Export glb, FBX or OBJ.");
  }
  const std::string reason = importer.GetErrorString();
  throw damaged(reason.substr(0, reason.find_last_not_of(".\n ") + 1));
}

std::string format_of(const aiScene& scene) {
  aiString reader;
  if (scene.mMetaData != nullptr) scene.mMetaData->Get(AI_METADATA_SOURCE_FORMAT, reader);
  const std::string name = reader.C_Str();
  return name.ends_with(" Importer") ? name.substr(0, name.rfind(' ')) : name;
}

/// Assimp ties bones and keys to nodes by name. So where a Collada file's names repeat, it is read
/// again with the nodes' ids for names.
Model read_collada(const aiScene& named, Import& import) {
  Model bare;
  add_nodes(named, bare);
  const std::vector<std::string> names = node_names(bare);
  if (std::set(names.begin(), names.end()).size() == names.size()) return read_scene(named, import);
  Assimp::Importer importer;
  Model model = read_scene(load(importer, import, false), import);
  for (size_t i = 0; i < model.nodes.size(); ++i)
    model.nodes[i].name = checked_at(names, i, "node");
  return model;
}

}  // namespace

ModelFile read_with_assimp(Import& import) {
  Assimp::Importer importer;
  const aiScene& scene = load(importer, import, true);
  ModelFile file{.format = format_of(scene)};
  const bool is_collada = file.format == "Collada";
  file.model = is_collada ? read_collada(scene, import) : read_scene(scene, import);
  if (is_collada) file.space = take_root_space(file.model.nodes[0]);
  return file;
}

std::vector<Mesh> read_bare_meshes(std::string_view bytes, const std::string& format,
                                   Import& import) {
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(),
                                                     aiProcess_Triangulate, format.c_str());
  if (scene == nullptr || scene->mRootNode == nullptr) throw damaged("its polygons cannot be read");
  std::vector<Mesh> meshes;
  for (const aiNode* node : std::span(scene->mRootNode->mChildren, scene->mRootNode->mNumChildren))
    meshes.push_back(node->mNumMeshes == 1 ? to_mesh(*scene->mMeshes[node->mMeshes[0]], import)
                                           : Mesh());
  return meshes;
}

}  // namespace vatbake::io
