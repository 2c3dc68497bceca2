#include "io/import/import.h"

#include <algorithm>
#include <utility>

#include "io/image/picture.h"
#include "io/import/morph_normals.h"
#include "sim/core/names.h"
#include "sim/scene/deform.h"

namespace vatbake::io {
namespace {

bool is_direction(const Vec3& v) {
  return is_finite(v) && v.length() > 1e-6;
}

/// Leaves a vector alone if it is unit length already, so that its bits survive.
Vec3f unit(const Vec3& v) {
  return std::abs(v.length() - 1) < 1e-6 ? v : v.normalized();
}

size_t mend_normals(Mesh& mesh) {
  size_t mended = 0;
  for (const Triangle& triangle : mesh.triangles) {
    for (const uint32_t corner : triangle.corners) {
      Vec3 normal = mesh.normals[corner];
      if (!is_direction(normal)) {
        normal = area_vector(corners_of(mesh, triangle)).normalized();
        ++mended;
      }
      mesh.normals[corner] = is_direction(normal) ? unit(normal) : Vec3f(0, 1, 0);
    }
  }
  return mended;
}

size_t mend_tangents(Mesh& mesh) {
  size_t mended = 0;
  for (size_t i = 0; i < mesh.tangents.size(); ++i) {
    const bool usable = is_direction(xyz(mesh.tangents[i]));
    const Vec3f along = unit(usable ? xyz(mesh.tangents[i]) : perpendicular(mesh.normals[i]));
    mesh.tangents[i] = {along.x, along.y, along.z, mesh.tangents[i].w < 0 ? -1.0F : 1.0F};
    mended += usable ? 0 : 1;
  }
  return mended;
}

template <class Vector>
size_t mend_sets(std::vector<std::vector<Vector>>& sets, const Vector& fallback) {
  size_t mended = 0;
  for (auto& set : sets) {
    for (Vector& value : set) {
      if (is_finite(value)) continue;
      value = fallback;
      ++mended;
    }
  }
  return mended;
}

}  // namespace

Mesh Import::sound_mesh(Mesh mesh) {
  for_each_attribute(mesh, [&](const auto& values) {
    if (!values.empty() && values.size() != mesh.positions.size()) {
      throw damaged("a mesh's attributes differ in length");
    }
  });
  for (const Triangle& triangle : mesh.triangles) {
    for (const uint32_t corner : triangle.corners) checked_at(mesh.positions, corner, "vertex");
  }
  if (mesh.joint_sets.size() != mesh.weight_sets.size())
    throw damaged("a mesh has joints but no weights");
  mended_values += mend_sets(mesh.weight_sets, Vec4f(0)) + mend_sets(mesh.morph_offsets, Vec3f(0)) +
                   mend_sets(mesh.morph_normals, Vec3f(0)) + mend_sets(mesh.joint_sets, Vec4f(0));
  if (!mesh.weight_sets.empty()) set_influences(mesh, influences_of(mesh));
  if (mesh.normals.empty()) {
    mesh = flat_shaded(mesh);
    mesh.is_flat = !mesh.morph_offsets.empty();
  }
  mended_values += mend_normals(mesh);
  if (!mesh.is_flat) mesh = without_repeated_vertices(mesh);
  add_missing_morph_normals(mesh);
  mended_values += mend_tangents(mesh) + mend_sets(mesh.uv_sets, Vec2f(0)) +
                   mend_sets(mesh.color_sets, Vec4f(1));
  return mesh;
}

std::optional<size_t> Import::add_image(Palette& palette, const std::string& reference,
                                        Bytes file) {
  // Only the file name, as a path from the artist's machine must not reach the output.
  const std::string name = reference.substr(reference.find_last_of("/\\") + 1);
  std::optional<Image> image = portable_image(Path(name).stem().string(), std::move(file));
  if (!image) {
    lose_image(reference);
    return std::nullopt;
  }
  if (image->mime_type == "image/ktx2")
    unsupported.insert("KTX2 images from FBX files and engine kits");
  const auto same = std::ranges::find(palette.images, image->bytes, &Image::bytes);
  const auto index = static_cast<size_t>(same - palette.images.begin());
  if (index == palette.images.size()) palette.images.push_back(std::move(*image));
  return index;
}

void Import::lose_image(const std::string& reference) {
  if (std::ranges::count(lost_images, reference) == 0) lost_images.push_back(reference);
}

void Import::settle_triangles(Mesh& mesh) {
  const size_t index = triangulations.size();
  if (index < first_frames.size() && first_frames[index].corners == mesh.positions.size() &&
      !mesh.triangles.empty()) {
    const uint32_t material = mesh.triangles[0].material;
    mesh.triangles = first_frames[index].triangles;
    for (Triangle& triangle : mesh.triangles) triangle.material = material;
  }
  triangulations.push_back({mesh.positions.size(), mesh.triangles});
}

void Import::add_to_topology(std::span<const std::byte> indices) {
  topology =
      hash_of(topology + hash_of({reinterpret_cast<const char*>(indices.data()), indices.size()}));
}

void Import::report() const {
  for (const std::string& what : unsupported)
    notes.warn("unsupported", fmt::format("Left out {}, which vatbake does not support.", what));
  if (!with_foreign_maps.empty()) {
    notes.warn("foreign_maps",
               fmt::format("glTF has no place for the specular, gloss, bump or opacity maps "
                           "of {}. Assign them again in the engine.",
                           some_of(with_foreign_maps)),
               with_foreign_maps.size());
  }
  if (mended_values > 0) {
    notes.warn("mended_attributes",
               fmt::format("Replaced {}: normals, tangents, UVs or colours that were zero or not "
                           "a number.",
                           counted(mended_values, "value")),
               mended_values);
  }
  if (skipped_lines > 0) {
    notes.warn("skipped_lines",
               fmt::format("Left out {} of points or lines.", counted(skipped_lines, "set")),
               skipped_lines);
  }
  if (!lost_images.empty()) {
    notes.warn("missing_images",
               fmt::format("Cannot find or read {}: {}. Put PNG, JPEG or TGA files of these names "
                           "beside the model, or their materials go without.",
                           counted(lost_images.size(), "image"), some_of(lost_images)),
               lost_images.size());
  }
}

}  // namespace vatbake::io
