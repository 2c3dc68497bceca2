// files/ENGINE/X is shared by all of a project's bakes, and files/ENGINE/bake/X is one bake's own.
#include "bake/export/kits/kits.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "bake/embedded/embedded.h"
#include "bake/format/hooks.h"
#include "io/fbx/writer.h"
#include "io/gltf/writer.h"
#include "io/image/picture.h"
#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

using Json = nlohmann::ordered_json;

struct Kit {
  Engine engine;
  std::string folder;
  bool rows_from_bottom = false;
  Mat4 to_engine;
};

std::array<Kit, 5> all_kits() {
  return {
      {{Engine::unreal, "unreal", false, {100, 0, 0, 0, 0, 0, 100, 0, 0, 100, 0, 0, 0, 0, 0, 1}},
       {Engine::unity, "unity", true, Mat4().setScale(Vec3(-1, 1, 1))},
       {Engine::godot, "godot4"},
       {Engine::godot, "godot3"},
       {Engine::three, "three"}}};
}

/// With only the materials that it uses, under names that engines leave alone.
Model engine_model(Model model) {
  UsedPalette used = used_palette(model);
  for (Mesh& mesh : model.meshes) {
    for (Triangle& triangle : mesh.triangles) triangle.material = used.new_index[triangle.material];
  }
  model.palette = std::move(used.palette);
  for (Node& node : model.nodes) node.name = identifier(node.name);
  std::set<std::string> taken;  // engines merge slots of one name, in any case
  for (Material& material : model.palette.materials) {
    material.name = identifier(material.name);
    while (!taken.insert(lower_case(material.name)).second) material.name += '_';
  }
  return model;
}

/// Of all the bake's meshes. Materials of one name are taken to be the same.
Palette engine_palette(const Bake& bake) {
  Palette palette = engine_model(model_of({{"", bake.mesh}}, bake.palette)).palette;
  for (const Model& model : bake.more_meshes) {
    for (Material material : engine_model(model).palette.materials) {
      if (std::ranges::count(palette.materials, material.name, &Material::name) > 0) continue;
      const std::vector<Image> images = used_palette(model).palette.images;
      for (TextureMap& map : material.maps)
        palette.images.push_back(images[std::exchange(map.image, palette.images.size())]);
      palette.materials.push_back(std::move(material));
    }
  }
  for (Image& image : palette.images) image = io::without_webp(std::move(image));
  return palette;
}

bool has_rubble(const Bake& bake) {
  return !bake.rubble.mesh.triangles.empty();
}

std::string image_name(const std::string& id, const Palette& palette, size_t image) {
  return fmt::format("{}_image{}{}", id, image, io::extension_for(palette.images[image]));
}

Json describe(const Material& material, const Palette& palette, const std::string& id) {
  const auto image = [&](std::string_view slot) {
    const TextureMap* map = find_map(material, slot);
    return map == nullptr ? "" : image_name(id, palette, map->image);
  };
  const TextureMap* base = find_map(material, slot::base_color);
  const TextureMap placed = base == nullptr ? TextureMap() : *base;
  const Vec4f& color = material.base_color;
  return {{"name", material.name},
          {"base_color", {color.x, color.y, color.z, color.w}},
          {"metallic", material.metallic},
          {"roughness", material.roughness},
          {"emissive", json_of(material.emissive)},
          {"alpha_mode", material.alpha_mode},
          {"double_sided", material.double_sided},
          {"base_color_map", image(slot::base_color)},
          {"normal_map", image(slot::normal)},
          {"emissive_map", image(slot::emissive)},
          {"metallic_roughness_map", image(slot::metallic_roughness)},
          {"uv_scale", {placed.scale.x, placed.scale.y}},
          {"uv_offset", {placed.offset.x, placed.offset.y}}};
}

/// Only a clip that travels has a `speed`, and a `path` of three numbers a frame, in the engine's
/// units.
Json describe(const ClipRange& clip, double fps, const Kit& kit) {
  Json json{{"name", clip.name}, {"clip", {clip.first, clip.frames, fps, clip.loops ? 1 : 0}}};
  if (clip.travel == Vec3(0)) return json;
  const auto steps = static_cast<double>(clip.loops ? clip.frames : clip.frames - 1);
  json["speed"] = (clip.travel * kit.to_engine).length() * fps / steps;
  json["path"] = Json::array();
  for (const Vec3& point : clip.path) {
    for (const Json& number : json_of(point * kit.to_engine)) json["path"].push_back(number);
  }
  return json;
}

Json describe(const Bake& bake, const Kit& kit, const std::string& id) {
  const Manifest& manifest = bake.manifest;
  const Layout& layout = manifest.layout;
  const std::array corners{manifest.bounds.min * kit.to_engine,
                           manifest.bounds.max * kit.to_engine};
  Json clips;
  for (const ClipRange& clip : clips_of(manifest))
    clips.push_back(describe(clip, manifest.fps, kit));
  return {{"generator", "vatbake"},
          {"name", id},
          {"mode", mode_names.at(static_cast<size_t>(manifest.mode))},
          {"kind", {manifest.mode == Mode::bone ? 1 : 0, bake.scale.texels.empty() ? 0 : 1}},
          {"pieces", layout.pieces},
          {"frames", layout.frames},
          {"fps", manifest.fps},
          {"precision", encoding_of(manifest.precision.value()).name},
          {"grid",
           {layout.width, layout.rows, layout.order == Order::piece_rows ? 1 : 0,
            kit.rows_from_bottom ? 1 : 0}},
          {"clip", clips[0]["clip"]},
          {"clips", clips},
          {"more_meshes", Json::array()},
          {"bounds", json_of(bounds_of(corners))},
          {"origin", json_of(manifest.origin * kit.to_engine)},
          {"vertex_colors", !bake.mesh.color_sets.empty()}};
}

Blanks blanks_for(const Bake& bake, const std::string& name, const Json& description) {
  const Manifest& manifest = bake.manifest;
  const std::string glsl(embedded_files().at("export/kits/files/vatbake.glsl"));
  const auto quoted = [](const std::string& text) {
    return Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
  };
  const auto list = [](const Json& numbers) {
    return fmt::format("{:.9g}", fmt::join(numbers.get<std::vector<double>>(), ", "));
  };
  std::string clips;
  Json travels = Json::object();
  for (const Json& clip : description["clips"]) {
    if (clip.contains("path"))
      travels[clip["name"].get<std::string>()] = {{"speed", clip["speed"]}, {"path", clip["path"]}};
    const std::string clip_name = clip["name"].dump(-1, ' ', false, Json::error_handler_t::replace);
    clips += fmt::format("{}{}: [{}]", clips.empty() ? "" : ", ", clip_name, list(clip["clip"]));
  }
  return {
      {"id", description["name"]},
      {"hooks", hooks_with_dust(bake).dump(-1, ' ', false, Json::error_handler_t::replace)},
      {"clips", clips},
      {"rubble_scene", has_rubble(bake) ? description["name"].get<std::string>() + "_rubble"
                                        : description["name"].get<std::string>()},
      {"has_rubble", has_rubble(bake) ? "true" : "false"},
      {"travels", travels.dump(-1, ' ', false, Json::error_handler_t::replace)},
      {"first_clip",
       description["clips"][0]["name"].dump(-1, ' ', false, Json::error_handler_t::replace)},
      {"kind", list(description["kind"])},
      {"play_mode", clips_of(manifest)[0].loops ? "1" : "0"},
      {"scale_role", bake.scale.texels.empty() ? "pieces" : "scale"},
      {"texture_extension", std::string(encoding_of(manifest.precision.value()).extension)},
      {"manifest", quoted(name + std::string(manifest_suffix))},
      {"pieces", description["pieces"].dump()},
      {"frames", description["frames"].dump()},
      {"fps", fmt::format("{:g}", manifest.fps)},
      {"seconds",
       fmt::format("{:.4g}", static_cast<double>(clips_of(manifest)[0].frames - 1) / manifest.fps)},
      {"grid", list(description["grid"])},

      {"origin", list(description["origin"])},
      {"vertex_colors", description["vertex_colors"].dump()},
      {"bounds", list(json_of(manifest.bounds.min)) + ", " + list(json_of(manifest.bounds.size()))},
      {"glsl", glsl},
      {"glsl_in_quotes", quoted(glsl).substr(1, quoted(glsl).size() - 2)}};
}

/// Unreal welds vertices that are alike and whose UVs differ by at most 1/1024 in every set, as the
/// lookups of neighbouring pieces do. A further set, which no shader reads, holds them apart.
Mesh proof_against_welding(Mesh mesh, size_t lookup_set) {
  std::vector<Vec2f> apart = mesh.uv_sets[lookup_set];
  for (Vec2f& uv : apart) uv = (uv - Vec2f(0, 0.5)) * Vec2f(4, 8);
  mesh.uv_sets.push_back(std::move(apart));
  return mesh;
}

/// A copy of the bake, so that one folder is all that a project needs.
FileSet data_files(const Bake& bake, const Kit& kit, const std::string& id, const FileSet& encoded,
                   Json description) {
  const bool is_fbx = takes_fbx(kit.engine);
  FileSet files;
  const auto copy = [&](const std::string& role, const std::string& from, const std::string& file) {
    files[file] = encoded.at(from);
    description["files"][role] = file;
  };
  copy("mesh", is_fbx ? "fbx" : "mesh", id + (is_fbx ? ".fbx" : ".glb"));
  if (kit.engine == Engine::unreal && bake.manifest.mode != Mode::bone)
    files[id + ".fbx"] = engine_fbx(proof_against_welding(bake.mesh, bake.manifest.lookup_uv),
                                    bake.palette, id, true);
  description["files"]["scale"] = "";
  for (const TextureRole& role : texture_roles) {
    if (encoded.contains(role.name))
      copy(role.name, role.name, texture_file_name(id, role, bake.manifest.precision.value()));
  }
  for (size_t i = 1; i <= bake.more_meshes.size(); ++i) {
    const std::string file = fmt::format("{}_mesh_{}.{}", id, i, is_fbx ? "fbx" : "glb");
    files[file] = encoded.at(fmt::format("mesh_{}{}", i, is_fbx ? "_fbx" : ""));
    description["more_meshes"].push_back(file);
  }
  description["files"]["rubble"] = "";
  if (has_rubble(bake) && is_fbx) copy("rubble", "rubble_fbx", id + "_rubble.fbx");
  if (has_rubble(bake) && !is_fbx)
    files[id + "_rubble.glb"] = io::encode_glb(rubble_model(
        bake, "Rubble", kit.folder == "godot3" ? HullNames::godot3 : HullNames::godot4));
  if (!is_fbx) return files;

  const Palette palette = engine_palette(bake);
  for (const Material& material : palette.materials)
    description["materials"].push_back(describe(material, palette, id));
  for (size_t i = 0; i < palette.images.size(); ++i)
    files[image_name(id, palette, i)] = palette.images[i].bytes;
  description.update(hooks_json(bake, kit.to_engine));
  files[id + ".vatbake"] = json_text(description);
  return files;
}

void add_kit(const Kit& kit, const Bake& bake, const std::string& name, const std::string& id,
             const FileSet& encoded, FileSet& files) {
  const Json description = describe(bake, kit, id);
  const Blanks blanks = blanks_for(bake, name, description);
  const std::string source = "export/kits/files/" + kit.folder + "/";
  const std::string shared = kit.folder + "/vatbake/";
  const std::string own = shared + id + "/";
  for (auto [path, text] : embedded_files()) {
    if (!path.starts_with(source)) continue;
    const std::string tail = filled(path.substr(source.size()), blanks);
    files[tail.starts_with("bake/") ? own + tail.substr(5) : shared + tail] = filled(text, blanks);
  }
  if (takes_fbx(kit.engine))
    files[shared + "vatbake.hlsl"] = embedded_files().at("export/kits/files/vatbake.hlsl");
  if (kit.engine == Engine::three) {
    files[shared + "vatbake.glsl"] = blanks.at("glsl");
    return;  // it loads the bake itself
  }
  for (auto& [file, bytes] : data_files(bake, kit, id, encoded, description))
    files[own + file] = std::move(bytes);
  if (kit.engine != Engine::godot) return;
  // Godot wants the same settings beside each texture, and beside each mesh.
  const std::string stem = own + id;
  const io::Bytes settings = files.extract(own + "texture.import").mapped();
  for (const TextureRole& role : texture_roles) {
    if (encoded.contains(role.name))
      files[texture_file_name(stem, role, bake.manifest.precision.value()) + ".import"] = settings;
  }
  for (size_t i = 1; i <= bake.more_meshes.size(); ++i)
    files[fmt::format("{}_mesh_{}.glb.import", stem, i)] = files.at(stem + ".glb.import");
  if (has_rubble(bake)) files[stem + "_rubble.glb.import"] = files.at(stem + ".glb.import");
}

}  // namespace

std::string identifier(const std::string& name) {
  std::string id = name;
  for (char& c : id) {
    if (!(c >= '0' && c <= '9') && !(c >= 'a' && c <= 'z') && !(c >= 'A' && c <= 'Z')) c = '_';
  }
  const bool is_ascii = std::ranges::all_of(name, [](unsigned char c) { return c < 128; });
  return is_ascii && !id.empty() ? id : id + io::hash_of(name).substr(5, 6);
}

io::Bytes engine_fbx(const Mesh& mesh, const Palette& palette, const std::string& name,
                     bool is_in_kit) {
  return io::encode_fbx(engine_model(model_of({{name, mesh}}, palette)),
                        is_in_kit ? io::FbxReader::engine : io::FbxReader::editor);
}

Model rubble_model(const Bake& bake, const std::string& name, HullNames names) {
  std::vector<Part> parts{{name, bake.rubble.mesh}};
  for (Mesh hull : bake.rubble.hulls) {
    // A material of their own would be one more slot in an engine.
    for (Triangle& triangle : hull.triangles)
      triangle.material = bake.rubble.mesh.triangles[0].material;
    hull.uv_sets.assign(bake.rubble.mesh.uv_sets.size(),
                        std::vector(hull.positions.size(), Vec2f(0)));
    parts.push_back({names == HullNames::unreal
                         ? fmt::format("UCX_{}_{:02}", name, parts.size() - 1)
                         : fmt::format("Hull{:02}-{}colonly", parts.size() - 1,
                                       names == HullNames::godot4 ? "conv" : ""),
                     std::move(hull)});
  }
  return model_of(std::move(parts), bake.palette);
}

io::Bytes rubble_fbx(const Bake& bake, const std::string& name, bool is_in_kit) {
  return io::encode_fbx(engine_model(rubble_model(bake, identifier(name), HullNames::unreal)),
                        is_in_kit ? io::FbxReader::engine : io::FbxReader::editor);
}

FileSet kit_files(Engine engine, const Bake& bake, const std::string& name, const std::string& id,
                  const FileSet& encoded) {
  FileSet files;
  for (const Kit& kit : all_kits()) {
    const bool lacks_uv_sets = kit.folder == "godot3" && bake.manifest.mode == Mode::bone;
    if (kit.engine == engine && !lacks_uv_sets) add_kit(kit, bake, name, id, encoded, files);
  }
  return files;
}

}  // namespace vatbake::bake
