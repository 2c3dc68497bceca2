#include "io/import/import.h"

#include <algorithm>
#include <utility>

#include "io/image/picture.h"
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
  if (mesh.normals.empty()) mesh = flat_shaded(mesh);
  mended_values += mend_normals(mesh);
  mesh = without_repeated_vertices(mesh);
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
    if (std::ranges::count(lost_images, reference) == 0) lost_images.push_back(reference);
    return std::nullopt;
  }
  const auto same = std::ranges::find(palette.images, image->bytes, &Image::bytes);
  const auto index = static_cast<size_t>(same - palette.images.begin());
  if (index == palette.images.size()) palette.images.push_back(std::move(*image));
  return index;
}

void Import::report() const {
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
