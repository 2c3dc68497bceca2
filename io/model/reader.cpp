#include "io/model/reader.h"

#include <algorithm>

#include "io/import/animation_checks.h"
#include "io/import/import.h"
#include "io/model/formats.h"
#include "io/os/crash.h"
#include "sim/core/limits.h"

namespace vatbake::io {
namespace {

constexpr double farthest_position = 1e12;  // m; more is a misread, and squares overflow floats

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

ModelFile import_model(Import import, const ReadOptions& options) {
  const CrashBlame blame(import.path);
  return blaming(import.path.string(), [&] {
    ModelFile file = read_any_format(import);
    Model& model = file.model;
    for (size_t i = 0; i < model.nodes.size(); ++i) {
      Node& node = model.nodes[i];
      if (node.name.empty()) node.name = fmt::format("node_{}", i);
      if (node.mesh && model.meshes[*node.mesh].triangles.empty()) node.mesh.reset();
    }
    check_animation(file);
    file.origin.topology = import.topology;
    file.origin.triangulations = std::move(import.triangulations);
    convert_space(file, options);
    check_geometry(model);
    for (Mesh& mesh : model.meshes) add_missing_uv_sets(mesh, model.palette);
    import.report();
    return file;
  });
}

}  // namespace

ModelFile read_model(const Path& path, const ReadOptions& options, Inputs& inputs, Notes& notes) {
  return read_later_frame(path, {}, options, inputs, notes);
}

ModelFile read_later_frame(const Path& path, const Origin& first, const ReadOptions& options,
                           Inputs& inputs, Notes& notes) {
  const Sidecars sidecars{path.parent_path(), &inputs};
  return import_model(
      {inputs.read(path), path, extension_of(path), sidecars, notes, first.triangulations},
      options);
}

ModelFile decode_model(Bytes bytes, const Path& path, const ReadOptions& options, Notes& notes) {
  return import_model({std::move(bytes), path, extension_of(path), {}, notes}, options);
}

}  // namespace vatbake::io
