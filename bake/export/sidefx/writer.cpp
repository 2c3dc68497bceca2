#include "bake/export/sidefx/writer.h"

#include <nlohmann/json.hpp>

#include "io/fbx/writer.h"
#include "io/files/json.h"
#include "sim/core/error.h"

namespace vatbake::bake::sidefx {
namespace {

using Json = nlohmann::ordered_json;

constexpr double pin_size = 0.01;  // m
constexpr size_t unity_texels = 8192;

io::Path hashes_path(const io::Path& folder, const std::string& name) {
  return folder / "data" / (name + "_hashes.json");
}

std::pair<io::Texture, io::Texture> textures_of(const Bake& bake, Target target, double max_scale) {
  const Layout& layout = bake.manifest.layout;
  const Texel size = layout.image_size(layout.frames);
  io::Texture position{size.x, size.y, std::vector(size.x * size.y, Vec4f(0))};
  io::Texture rotation = position;
  for (size_t frame = 0; frame < layout.frames; ++frame) {
    for (size_t piece = 0; piece < layout.pieces; ++piece) {
      const Placement now = stored_placement(bake, piece, frame);
      const Placement next = stored_placement(bake, piece, std::min(frame + 1, layout.frames - 1));
      const Texels texels = encode_pose({pivot_of(bake, piece) + Vec3(now.offset),
                                         Quat(now.rotation).normalized(), now.scale / max_scale},
                                        Quat(next.rotation).normalized(), target);
      const Texel at = layout.texel(piece, frame);
      position.at(at.x, at.y) = texels.position;
      rotation.at(at.x, at.y) = texels.rotation;
    }
  }
  return {std::move(position), std::move(rotation)};
}

/// A triangle in a corner of the bounds, which holds the mesh's own bounds out there.
Mesh pin(const Vec3& corner, double inward, uint32_t material) {
  const Vec3 step(inward * pin_size);
  return {.positions = {corner, corner + Vec3(step.x, 0, 0), corner + Vec3(0, step.y, 0)},
          .normals = std::vector(3, Vec3f(0, 0, 1)),
          .uv_sets = std::vector(4, std::vector(3, Vec2f(0, 1))),
          .triangles = {{{0, 1, 2}, material}}};
}

Model model_for(const Bake& bake, Target target, const Box3& bounds, const std::string& name) {
  const Layout& layout = bake.manifest.layout;
  const Vec2 size(layout.image_size(layout.frames));
  Mesh mesh = bake.mesh;
  std::vector<std::vector<Vec2f>> sets(3);
  for (const Vec2f& uv : mesh.uv_sets[1]) {
    const size_t piece = piece_of(uv).value();
    const Vec3 pivot = pivot_of(bake, piece);
    sets[0].emplace_back((Vec2(layout.texel(piece, 0)) + Vec2(0.5)) / size);
    sets[1].emplace_back(pivot.x, 0);
    sets[2].emplace_back(pivot.y, pivot.z);
  }
  mesh.uv_sets.insert(mesh.uv_sets.erase(mesh.uv_sets.begin() + 1), sets.begin(), sets.end());
  Palette palette = bake.palette;
  for (Material& material : palette.materials) {
    for (TextureMap& map : material.maps) map.uv_set += map.uv_set > 1 ? 2 : 0;
  }
  append(mesh, pin(bounds.min, 1, mesh.triangles[0].material));
  append(mesh, pin(bounds.max, -1, mesh.triangles[0].material));
  // The file says centimetres for every target, but only Unreal's numbers are.
  for (Vec3& position : mesh.positions) position /= target == Target::unreal ? 1 : 100;
  return model_of({{name, std::move(mesh)}}, std::move(palette));
}

Json data_for(const Bake& bake, Target target, const Box3& bounds, const std::string& name) {
  const Box3 stated = engine_bounds(bounds, target);
  Json data{{"Axis System", axis_systems.at(static_cast<size_t>(target))}};
  for (int axis = 0; axis < 3; ++axis) {
    data[fmt::format("Bound Max {}", "XYZ"[axis])] = stated.max[axis];
    data[fmt::format("Bound Min {}", "XYZ"[axis])] = stated.min[axis];
  }
  data.update({{"Frame Count", bake.manifest.layout.frames},
               {"Houdini FPS", bake.manifest.fps},
               {"Name", name},
               {"Two Position Textures", 0},
               {"Use HDR Textures", 1},
               {"VAT Type", "Rigidbody"}});
  return Json::array({data});
}

}  // namespace

std::vector<io::OutputFile> encode(const Bake& bake, Target target, const io::Path& folder,
                                   const std::string& name) {
  const Flags flags{bake.manifest.layout.rows, largest_scale(bake)};
  const Box3 bounds = flagged_bounds(bake.manifest.bounds, flags);
  const auto [position, rotation] = textures_of(bake, target, flags.max_scale);
  std::vector<io::OutputFile> files{{hashes_path(folder, name)}};
  Json list{{"generator", "vatbake"}};
  const auto add = [&](const std::string& path, io::Bytes bytes) {
    list["hashes"][path] = io::hash_of(bytes);
    files.push_back({folder / path, std::move(bytes)});
  };
  add("geo/" + name + "_mesh.fbx", io::encode_fbx(model_for(bake, target, bounds, name)));
  const Encoding& encoding = encoding_of(bake.manifest.precision.value());
  add(fmt::format("tex/{}_pos{}", name, encoding.extension), encoding.encode(position));
  add(fmt::format("tex/{}_rot{}", name, encoding.extension), encoding.encode(rotation));
  add("data/" + name + std::string(sidefx_suffix), json_text(data_for(bake, target, bounds, name)));
  files[0].bytes = json_text(list);
  return files;
}

void advise(const Bake& bake, Target target, Notes& notes) {
  if (target == Target::unreal) {
    notes.info("plain_pivots",
               "The pivots are not encoded, so set the material's Pivot Accuracy to High or "
               "Maximum. Very High would misplace the pieces.");
  }
  const Layout& layout = bake.manifest.layout;
  if (const size_t height = layout.image_size(layout.frames).y;
      target == Target::unity && height > unity_texels) {
    notes.warn("tall_textures",
               fmt::format("The textures are {} texels high, and Unity shrinks those over {}, "
                           "which ruins them. Raise their Max Size there, or store fewer frames.",
                           height, unity_texels));
  }
}

std::map<std::string, std::string> read_hashes(const io::Path& folder, const std::string& name) {
  const io::Path path = hashes_path(folder, name);
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) return {};
  const io::Bytes text = io::read_file(path);
  try {
    return blaming(path.string(), [&] { return io::parse_json(text, "list of hashes"); })
        .at("hashes");
  } catch (const nlohmann::json::exception&) {
    throw Error(Fault::input, "{}: is not a list of hashes. Bake again.", path.string());
  }
}

std::set<io::Path> listed_files(const io::Path& folder, const std::string& name) {
  std::set<io::Path> files;
  for (const auto& [path, hash] : read_hashes(folder, name)) files.insert(folder / path);
  return files;
}

}  // namespace vatbake::bake::sidefx
