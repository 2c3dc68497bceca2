#include "bake/preview/scene.h"

#include <nlohmann/json.hpp>

#include "bake/embedded/embedded.h"
#include "io/files/base64.h"
#include "sim/scene/model.h"

namespace vatbake::bake {
namespace {

using Json = nlohmann::ordered_json;
using io::base64;

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string floats_of(std::span<const Vec3> points) {
  return base64(std::vector<Vec3f>(points.begin(), points.end()));
}

Json json_of(const io::Texture& texture) {
  return {{"width", texture.width}, {"height", texture.height}, {"texels", base64(texture.texels)}};
}

Json json_of(const Overlay& overlay) {
  Json frames = Json::array();
  for (const Lines& lines : overlay.frames) frames.push_back(floats_of(lines));
  return {{"label", overlay.label},
          {"color", bake::json_of(overlay.color)},
          {"shown", overlay.shown},
          {"frames", frames},
          {"marks", overlay.marks}};
}

/// As the map places them. Empty with no map.
std::string uvs_for(const Mesh& mesh, const TextureMap* map) {
  std::vector<Vec2f> uvs;
  for (size_t i = 0; map != nullptr && i < mesh.positions.size(); ++i) {
    const Vec2 scaled = Vec2(mesh.uv_sets[map->uv_set][i]) * map->scale;
    uvs.emplace_back(scaled * Imath::M22d().setRotation(-map->rotation) + map->offset);
  }
  return base64(uvs);
}

/// One material's triangles. Adds the images that it uses.
Json part_json(const Mesh& mesh, const Bake& bake, Json& images) {
  const Material& material = bake.palette.materials[mesh.triangles[0].material];
  const size_t lookup_set = bake.manifest.lookup_uv;
  const auto image_of = [&](std::string_view slot) {
    const TextureMap* map = find_map(material, slot);
    std::string key = map == nullptr ? "" : std::to_string(map->image);
    if (map != nullptr && !images.contains(key))
      images[key] = base64(bake.palette.images[map->image].bytes);
    return key;
  };
  std::vector<std::array<uint32_t, 3>> indices;
  for (const Triangle& triangle : mesh.triangles) indices.push_back(triangle.corners);
  return {{"attributes",
           {{"position", floats_of(mesh.positions)},
            {"normal", base64(mesh.normals)},
            {"uv", uvs_for(mesh, find_map(material, slot::base_color))},
            {"glowUv", uvs_for(mesh, find_map(material, slot::emissive))},
            {"lookup", base64(mesh.uv_sets[lookup_set])},
            {"nextLookup",
             bake.manifest.mode == Mode::bone ? base64(mesh.uv_sets[lookup_set + 1]) : ""},
            {"color", mesh.color_sets.empty() ? "" : base64(mesh.color_sets[0])}}},
          {"indices", base64(indices)},
          {"material", material.name},
          {"baseColor",
           {material.base_color.x, material.base_color.y, material.base_color.z,
            material.base_color.w}},
          {"glow", bake::json_of(material.emissive)},
          {"image", image_of(slot::base_color)},
          {"glowImage", image_of(slot::emissive)},
          {"alphaMode", material.alpha_mode},
          {"doubleSided", material.double_sided}};
}

Json mesh_json(const Bake& bake) {
  Json images = Json::object();
  Json parts = Json::array();
  for (const Mesh& part : split_by_material(bake.mesh))
    parts.push_back(part_json(part, bake, images));
  return {{"parts", std::move(parts)}, {"images", std::move(images)}};
}

/// A collapse is framed on the building. Anything else is framed on a few of the clip's poses, and
/// followed if it travels.
Json clip_json(const Bake& bake, const ClipRange& clip) {
  constexpr int poses = 4;
  std::array<Box3, poses> boxes;
  boxes.fill(bounds_of(bake.mesh.positions));
  for (int i = 0; i < poses && !bake.manifest.backdrop.ground_level; ++i) {
    const double frame = static_cast<double>(clip.frames - 1) * i / (poses - 1);
    boxes.at(i) = bounds_of(posed_mesh(bake, static_cast<double>(clip.first) + frame).positions);
  }
  Vec3 travel = (boxes.back().center() - boxes[0].center()) * Vec3(1, 0, 1);
  if (travel.length() < 0.5 * longest_side(boxes[0]) || bake.manifest.mode == Mode::rigid)
    travel = Vec3(0);
  Box3 box;
  for (int i = 0; i < poses; ++i) {
    const Vec3 gone = travel * (i / (poses - 1.0));
    box.extendBy(Box3(boxes.at(i).min - gone, boxes.at(i).max - gone));
  }
  return {{"name", clip.name},
          {"clip", {clip.first, clip.frames, bake.manifest.fps, clip.loops ? 1 : 0}},
          {"box", bake::json_of(box)},
          {"travel", bake::json_of(travel)}};
}

Json motion_json(const Show& show) {
  const Bake& bake = show.bake;
  const Manifest& manifest = bake.manifest;
  const Layout& layout = manifest.layout;
  Json json{{"title", show.title},
            {"facts", show.facts},
            {"coloring", show.coloring},
            {"camera", {90 - show.camera.bearing / degree, show.camera.height / degree}},
            {"decoder", embedded_files().at("export/kits/files/vatbake.glsl")},
            {"grid", {layout.width, layout.rows, layout.order == Order::piece_rows ? 1 : 0, 0}},
            {"kind", {manifest.mode == Mode::bone ? 1 : 0, bake.scale.texels.empty() ? 0 : 1}},
            {"mode", mode_names.at(static_cast<size_t>(manifest.mode))},
            {"names", manifest.piece_names},
            {"plots", show.plots},
            {"collapses", manifest.backdrop.ground_level.has_value()},
            {"origin", bake::json_of(manifest.origin)},
            {"ground", show.ground_level},
            {"dust", dust_json(show.dust)},
            {"before", nullptr},
            {"textures",
             {{"positions", json_of(bake.position)},
              {"rotations", json_of(bake.rotation)},
              {"pieces", json_of(bake.pieces)},
              {"scales", json_of(bake.scale.texels.empty() ? bake.pieces : bake.scale)}}},
            {"overlays", Json::array()}};
  if (show.before_shift)
    json["before"] = {{"columns", layout.pieces / 2}, {"shift", bake::json_of(*show.before_shift)}};
  for (const ClipRange& clip : clips_of(manifest)) json["clips"].push_back(clip_json(bake, clip));
  for (const Overlay& overlay : show.overlays) json["overlays"].push_back(json_of(overlay));
  return json;
}

}  // namespace

std::string SceneText::whole(std::string_view known_mesh) const {
  std::string text = R"({"meshHash":")" + mesh_hash + R"(","mesh":)";
  text.append(known_mesh == mesh_hash ? std::string_view("null") : mesh).append(",");
  return text.append(rest, 1);
}

SceneText scene_text(const Show& show) {
  std::string mesh = text_of(mesh_json(show.bake));
  return {io::hash_of(mesh), std::move(mesh), text_of(motion_json(show))};
}

}  // namespace vatbake::bake
