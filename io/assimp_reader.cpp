#include "io/assimp_reader.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <map>

#include "io/assimp_materials.h"
#include "io/obj_text.h"
#include "sim/scene/limits.h"

namespace vatbake::io {
namespace {

/// Sends Assimp's requests for further files through `Sidecars`.
class SidecarSystem : public Assimp::DefaultIOSystem {
 public:
  explicit SidecarSystem(Sidecars& sidecars) : sidecars_(sidecars) {}

  bool Exists(const char* file) const override { return sidecars_.find(file).has_value(); }

  Assimp::IOStream* Open(const char* file, const char* mode) override {
    const std::optional<Path> path = sidecars_.find(file);
    return path ? DefaultIOSystem::Open(path->string().c_str(), mode) : nullptr;
  }

 private:
  Sidecars& sidecars_;
};

Mat4 to_matrix(const aiMatrix4x4& m) {
  return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2,
          m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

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
  return import.sound_mesh(std::move(mesh));
}

void add_nodes(const aiScene& scene, Import& import, Model& model) {
  struct Pending {
    const aiNode* node;
    std::optional<size_t> parent;
    size_t depth;
  };
  std::map<std::vector<unsigned>, size_t> mesh_of;  // instances share their list of meshes
  std::vector<Pending> stack{{scene.mRootNode, std::nullopt, 0}};
  while (!stack.empty()) {
    const auto [source, parent, depth] = stack.back();
    stack.pop_back();
    enforce(depth_limit, depth);
    Node node{source->mName.C_Str(), parent, to_matrix(source->mTransformation)};
    if (node.name.starts_with("$$$")) node.name = "root";  // Assimp's name for a file in memory
    // An object with several materials is one node with several meshes.
    const std::vector<unsigned> parts(source->mMeshes, source->mMeshes + source->mNumMeshes);
    if (!parts.empty()) {
      const auto [entry, is_new] = mesh_of.try_emplace(parts, model.meshes.size());
      node.mesh = entry->second;
      if (is_new) {
        Mesh& mesh = model.meshes.emplace_back();
        for (const unsigned part : parts) append(mesh, to_mesh(*scene.mMeshes[part], import));
      }
    }
    for (unsigned i = source->mNumChildren; i-- > 0;) {
      stack.push_back({source->mChildren[i], model.nodes.size(), depth + 1});
    }
    model.nodes.push_back(std::move(node));
  }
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
  if (import.extension == ".obj") import.bytes = tidy_obj(import.bytes, import.notes);
  importer.SetIOHandler(new SidecarSystem(import.sidecars));              // the importer owns it
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);  // no $AssimpFbx$ nodes
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);    // no dummy mesh in BVH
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
  ModelFile file;
  add_nodes(scene, import, file.model);
  file.model.palette = read_palette(scene, import);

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
