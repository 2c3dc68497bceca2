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
  for (size_t i = 0; i < sources.size(); ++i) nodes.emplace(sources[i]->mName.C_Str(), i);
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
  fold_pivot_nodes(model);
  model.palette = read_palette(scene, import);
  return model;
}

/// Assimp leaves an FBX file's unit and axes in metadata, unapplied.
StatedSpace fbx_space(const aiMetadata& metadata) {
  StatedSpace space;
  double centimetres = 1;  // stored as a float or a double, by Assimp's version
  if (float single = 0; metadata.Get("UnitScaleFactor", single)) centimetres = single;
  metadata.Get("UnitScaleFactor", centimetres);
  space.unit = centimetres / 100;
  Mat4 axes(0.0);
  axes[3][3] = 1;
  int target = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    int32_t axis = target;
    int32_t sign = 1;
    metadata.Get(name, axis);
    metadata.Get(name + "Sign", sign);
    if (axis < 0 || axis > 2) return space;
    axes[axis][target++] = sign < 0 ? -1 : 1;
    if (name == "UpAxis") space.up = {sign < 0 ? '-' : '+', static_cast<char>('x' + axis)};
  }
  if (axes.determinant() != 0) space.to_y_up = axes;
  return space;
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

const aiScene& load(Assimp::Importer& importer, Import& import) {
  importer.SetIOHandler(new SidecarSystem(import.sidecars));  // the importer owns it
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_OPTIMIZE_EMPTY_ANIMATION_CURVES, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);  // no dummy mesh in BVH
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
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

}  // namespace

ModelFile read_with_assimp(Import& import) {
  Assimp::Importer importer;
  const aiScene& scene = load(importer, import);
  ModelFile file{read_scene(scene, import)};

  aiString reader;
  if (scene.mMetaData != nullptr) scene.mMetaData->Get(AI_METADATA_SOURCE_FORMAT, reader);
  file.format = reader.C_Str();
  if (file.format.ends_with(" Importer")) file.format.erase(file.format.rfind(' '));
  if (file.format == "Collada") file.space = take_root_space(file.model.nodes[0]);
  if (file.format.ends_with("FBX")) {
    file.space = fbx_space(*scene.mMetaData);
    file.model.nodes[0].local = Mat4();  // later versions of Assimp put the axes here too
  }
  return file;
}

}  // namespace vatbake::io
