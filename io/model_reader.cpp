#include "io/model_reader.h"

#include <algorithm>

#include "io/animation_checks.h"
#include "io/assimp_reader.h"
#include "io/gltf_reader.h"
#include "io/import.h"
#include "io/journal.h"
#include "sim/scene/limits.h"

namespace vatbake::io {
namespace {

constexpr double farthest_position = 1e12;  // m; more is a misread, and squares overflow floats

ModelFile read_any(Import& import) {
  if (import.bytes.starts_with("version https://git-lfs")) {
    throw Error(Fault::input, "is a Git LFS pointer, not the model. Run git lfs pull.");
  }
  if (import.extension == ".blend" || import.bytes.starts_with("BLENDER")) {
    throw Error(Fault::input, "is a Blender file, which only Blender reads. Export glb or FBX.");
  }
  const bool is_gltf = import.bytes.starts_with("glTF") || import.extension == ".gltf" ||
                       import.extension == ".glb" || import.extension == ".vrm";
  return is_gltf ? read_gltf(import) : read_with_assimp(import);
}

void convert_space(ModelFile& file, const ReadOptions& options) {
  const Mat4 z_to_y(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1);
  Mat4 conversion = options.up == UpAxis::z ? z_to_y : Mat4();
  if (options.up == UpAxis::from_file) conversion = file.space.to_y_up;
  Model& model = file.model;
  const double scale = options.scale * file.space.unit.value_or(1);
  rescale(model, scale);
  for (SpringCollider& collider : file.springs.colliders) {
    collider.offset *= scale;
    collider.radius *= scale;
    if (collider.tail) *collider.tail *= scale;
  }
  for (SpringJoint& joint : file.springs.joints) joint.radius *= scale;
  if (conversion == Mat4()) return;
  const Transform turn = factors_of(conversion);
  for (Node& node : model.nodes) {
    if (node.parent) continue;
    node.local *= conversion;
    if (node.factors) node.factors = within(turn, *node.factors);
  }
  for (Clip& clip : model.clips) {
    for (Track& track : clip.tracks) {
      if (!model.nodes[track.node].parent) reparent(track, turn);
    }
  }
}

void check_geometry(const Model& model) {
  size_t triangles = 0;
  for (const Node& node : model.nodes) {
    if (node.mesh) triangles += model.meshes[*node.mesh].triangles.size();
  }
  enforce(triangle_limit, triangles);
  const std::vector<Mat4> world = world_transforms(model);
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const Node& node = model.nodes[i];
    if (!node.mesh) continue;
    for (const Vec3& position : model.meshes[*node.mesh].positions) {
      if ((position * world[i]).length() < farthest_position) continue;
      throw Error(Fault::input, "\"{}\" has a {} that is {}. Fix it in the source file.", node.name,
                  position.length() < farthest_position ? "transform" : "vertex",
                  is_finite(position * world[i]) ? "absurdly large" : "not a number");
    }
  }
}

/// Engines reject a map that reads a UV set which its mesh lacks.
void add_missing_uv_sets(Mesh& mesh, const Palette& palette) {
  for (const Triangle& triangle : mesh.triangles) {
    for (const TextureMap& map : palette.materials[triangle.material].maps) {
      while (mesh.uv_sets.size() <= map.uv_set) {
        mesh.uv_sets.emplace_back(mesh.positions.size(), Vec2f(0));
      }
    }
  }
}

}  // namespace

ModelFile read_model(const Path& path, const ReadOptions& options, Notes& notes) {
  Import import{
      read_file(path), extension_of(path), {path.parent_path(), {path}, options.is_sealed}, notes};
  const Suspect suspect(path);
  return blaming(path.string(), [&] {
    ModelFile file = read_any(import);
    Model& model = file.model;
    for (size_t i = 0; i < model.nodes.size(); ++i) {
      Node& node = model.nodes[i];
      if (node.name.empty()) node.name = fmt::format("node_{}", i);
      if (node.mesh && model.meshes[*node.mesh].triangles.empty()) node.mesh.reset();
    }
    check_animation(model);
    convert_space(file, options);
    check_geometry(model);
    for (Mesh& mesh : model.meshes) add_missing_uv_sets(mesh, model.palette);
    import.report();
    file.files = std::move(import.sidecars.found);
    return file;
  });
}

}  // namespace vatbake::io
