#include "bake/verify/welding.h"

#include "io/model/reader.h"
#include "io/os/crash.h"
#include "sim/core/names.h"
#include "sim/geometry/point_tree.h"

namespace vatbake::bake {
namespace {

// The thresholds of AreVerticesEqual, in Unreal's StaticMeshBuilder.cpp. It also asks for the same
// tangents and colours, which are left out here as Unreal makes its own tangents.
constexpr double same_point = 2e-7;  // m, on each axis
constexpr float same_direction = 2e-5F;
constexpr float same_coordinate = 1.0F / 1024;

bool are_welded(const Mesh& mesh, size_t a, size_t b) {
  return mesh.positions[a].equalWithAbsError(mesh.positions[b], same_point) &&
         mesh.normals[a].equalWithAbsError(mesh.normals[b], same_direction) &&
         std::ranges::all_of(mesh.uv_sets, [&](const std::vector<Vec2f>& uvs) {
           return uvs[a].equalWithAbsError(uvs[b], same_coordinate);
         });
}

}  // namespace

size_t torn_by_welding(const Mesh& mesh, size_t lookup_uv) {
  const PointTree tree(mesh.positions);
  const std::vector<Vec2f>& lookups = mesh.uv_sets.at(lookup_uv);
  std::vector<bool> is_taken(lookups.size());
  for (size_t i = 0; i < lookups.size(); ++i) {
    tree.within(mesh.positions[i], 2 * same_point, [&](size_t earlier) {
      if (earlier < i && piece_of(lookups[earlier]) != piece_of(lookups[i]) &&
          are_welded(mesh, earlier, i))
        is_taken[i] = true;
    });
  }
  return static_cast<size_t>(std::ranges::count_if(mesh.triangles, [&](const Triangle& triangle) {
    return std::ranges::any_of(triangle.corners, [&](uint32_t corner) { return is_taken[corner]; });
  }));
}

std::optional<Check> check_welding(const Manifest& manifest, const io::Path& folder) {
  if (manifest.mode == Mode::bone) return std::nullopt;
  std::optional<Check> check;
  for (const auto& [name, hash] : manifest.kit_hashes) {
    const io::Path path = folder / name;
    if (std::error_code ignored; !name.starts_with("unreal/") || !name.ends_with(".fbx") ||
                                 !std::filesystem::exists(path, ignored))
      continue;
    try {
      const io::CrashBlame blame(path);
      Notes unheard;
      const Model model = io::decode_model(io::read_file(path), path, {}, unheard).model;
      const Mesh& mesh = model.meshes.at(0);
      const size_t torn =
          manifest.lookup_uv < mesh.uv_sets.size() ? torn_by_welding(mesh, manifest.lookup_uv) : 0;
      if (torn > 0)
        return Check{
            "welding", Status::warning,
            fmt::format("Unreal would tear {} of {}; bake again", counted(torn, "triangle"), name)};
    } catch (const Error& error) {
      return Check{"welding", Status::warning, error.what()};
    }
    check = {"welding", Status::ok, "Unreal joins no two pieces of its kit's mesh"};
  }
  return check;
}

}  // namespace vatbake::bake
