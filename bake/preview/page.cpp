#include "bake/preview/page.h"

#include <nlohmann/json.hpp>
#include <sstream>

#include "bake/embedded/embedded.h"
#include "io/files/base64.h"
#include "sim/scene/model.h"

namespace vatbake::bake {
namespace {

using Json = nlohmann::ordered_json;
using io::base64;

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
          {"frames", frames}};
}

/// One material's triangles, with the UVs of its colour map as that map places them.
Json part_json(const Mesh& mesh, const Material& material, const Manifest& manifest) {
  const size_t lookup_set = manifest.lookup_uv;
  const TextureMap* map = find_map(material, slot::base_color);
  std::vector<Vec2f> uvs(mesh.positions.size(), Vec2f(0));
  for (size_t i = 0; map != nullptr && i < uvs.size(); ++i) {
    const Vec2 scaled = Vec2(mesh.uv_sets[map->uv_set][i]) * map->scale;
    uvs[i] = scaled * Imath::M22d().setRotation(-map->rotation) + map->offset;
  }
  std::vector<Vec4f> colors(uvs.size(), material.base_color);
  for (size_t i = 0; !mesh.color_sets.empty() && i < colors.size(); ++i)
    colors[i] *= mesh.color_sets[0][i];
  std::vector<std::array<uint32_t, 3>> indices;
  for (const Triangle& triangle : mesh.triangles) indices.push_back(triangle.corners);
  return {
      {"attributes",
       {{"position", floats_of(mesh.positions)},
        {"normal", base64(mesh.normals)},
        {"uv", base64(uvs)},
        {"lookup", base64(mesh.uv_sets[lookup_set])},
        {"nextLookup", base64(mesh.uv_sets[lookup_set + (manifest.mode == Mode::bone ? 1 : 0)])},
        {"color", base64(colors)}}},
      {"indices", base64(indices)},
      {"image", map == nullptr ? -1 : static_cast<int>(map->image)},
      {"masked", material.alpha_mode != "OPAQUE"},
      {"doubleSided", material.double_sided}};
}

Json scene_json(const Show& show) {
  const Bake& bake = show.bake;
  const Manifest& manifest = bake.manifest;
  const Layout& layout = manifest.layout;
  // A collapse is framed on the building, and anything else on all that it reaches.
  const Box3 model =
      manifest.backdrop.ground_level ? bounds_of(bake.mesh.positions) : played_bounds(bake, false);
  Json json{{"title", show.title},
            {"facts", show.facts},
            {"coloring", show.coloring},
            {"decoder", embedded_files().at("export/kits/files/vatbake.glsl")},
            {"grid", {layout.width, layout.rows, layout.order == Order::piece_rows ? 1 : 0, 0}},
            {"kind", {manifest.mode == Mode::bone ? 1 : 0, bake.scale.texels.empty() ? 0 : 1}},
            {"plots", show.plots},
            {"rewinds", manifest.mode == Mode::rigid},
            {"model", bake::json_of(model)},
            {"bounds", bake::json_of(manifest.bounds)},
            {"ground", show.ground_level},
            {"textures",
             {{"positions", json_of(bake.position)},
              {"rotations", json_of(bake.rotation)},
              {"pieces", json_of(bake.pieces)},
              {"scales", json_of(bake.scale.texels.empty() ? bake.pieces : bake.scale)}}},
            {"images", Json::object()},
            {"overlays", Json::array()}};
  for (const Mesh& part : split_by_material(bake.mesh)) {
    const Material& material = bake.palette.materials[part.triangles[0].material];
    json["parts"].push_back(part_json(part, material, manifest));
    if (const TextureMap* map = find_map(material, slot::base_color))
      json["images"][std::to_string(map->image)] = base64(bake.palette.images[map->image].bytes);
  }
  for (const ClipRange& clip : clips_of(manifest))
    json["clips"].push_back(
        {{"name", clip.name},
         {"clip", {clip.first, clip.frames, manifest.fps, clip.loops ? 1 : 0}}});
  for (const Overlay& overlay : show.overlays) json["overlays"].push_back(json_of(overlay));
  return json;
}

/// The modules as one, each after those that it imports.
std::string page_script() {
  std::string script;
  for (const std::string name :
       {"gl", "camera", "shaders", "renderer", "plots", "controls", "main"}) {
    std::istringstream lines{std::string(embedded_files().at("preview/page/" + name + ".js"))};
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("import ")) script += line + '\n';
    }
  }
  return script;
}

/// With no "<", no name can end the element that holds it.
std::string safe_in_html(const Json& json) {
  std::string safe;
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (c == '<') {
      safe += "\\u003c";
    } else {
      safe += c;
    }
  }
  return safe;
}

}  // namespace

std::string preview_page(const Show& show) {
  return filled(embedded_files().at("preview/page/page.html"),
                {{"style", std::string(embedded_files().at("preview/page/page.css"))},
                 {"scene", safe_in_html(scene_json(show))},
                 {"script", page_script()}});
}

}  // namespace vatbake::bake
