// files/ENGINE/X is shared by all of a project's bakes, and files/ENGINE/bake/X is one bake's own.
#include "bake/export/kits/kits.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "bake/embedded/embedded.h"
#include "bake/export/kits/surfaces.h"
#include "bake/format/hooks.h"
#include "io/fbx/writer.h"
#include "io/gltf/writer.h"
#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

using Json = nlohmann::ordered_json;

struct Kit {
  Engine engine;
  std::string folder;
  bool rows_from_bottom = false;
  Mat4 to_engine;
  size_t last_uv_set = 3;  // that its maps can read
};

std::array<Kit, 5> all_kits() {
  return {
      {{Engine::unreal, "unreal", false, {100, 0, 0, 0, 0, 0, 100, 0, 0, 100, 0, 0, 0, 0, 0, 1}},
       {Engine::unity, "unity", true, Mat4().setScale(Vec3(-1, 1, 1))},
       {Engine::godot, "godot4"},
       {Engine::godot, "godot3", false, Mat4(), 0},
       {Engine::three, "three"}}};
}

bool has_rubble(const Bake& bake) {
  return !bake.rubble.mesh.triangles.empty();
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

Json describe_lods(const Bake& bake, const Kit& kit, const std::string& id) {
  const double diameter = bake.manifest.bounds.size().length();
  Json lods = Json::array();
  for (const Lod& lod : bake.lods) {
    const char* extension = takes_fbx(kit.engine) ? ".fbx" : ".glb";
    lods.push_back({{"file", id + mesh_suffix(lod_role(lods.size())) + extension},
                    {"distance", (Vec3(lod.distance, 0, 0) * kit.to_engine).length()},
                    {"screen_size", diameter / (2 * lod.distance * std::tan(30 * degree))}});
  }
  return lods;
}

/// Lines of a Godot scene, which both versions read.
Blanks godot_blanks(const Bake& bake, const Kit& kit, const Json& description) {
  constexpr size_t first_free_id = 8;
  Blanks blanks{{"lod_resources", ""}, {"lod_nodes", ""}};
  Json lods = Json::array();
  for (size_t i = 0; i < bake.lods.size(); ++i) {
    blanks["lod_resources"] +=
        fmt::format("[ext_resource type=\"PackedScene\" path={} id={}]\n",
                    description["lods"][i]["file"].dump(), first_free_id + i);
    blanks["lod_nodes"] +=
        fmt::format("\n\n[node name=\"Lod{}\" parent=\".\" instance=ExtResource( {} )]", i + 1,
                    first_free_id + i);
    lods.push_back(
        {{"distance", bake.lods[i].distance}, {"surfaces", shared_primitives(bake.lods[i], bake)}});
  }
  Json mappings = Json::array();
  for (const uint32_t material : materials_of(bake.mesh))
    mappings.push_back(mapping_json(bake.palette.materials[material], kit.last_uv_set));
  blanks["lods"] = lods.dump();
  blanks["mappings"] = mappings.dump();
  return blanks;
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
           {layout.width, layout.rows,
            (layout.order == Order::piece_rows ? 1 : 0) +
                (manifest.precision == Precision::byte ? 2 : 0),
            kit.rows_from_bottom ? 1 : 0}},
          {"clip", clips[0]["clip"]},
          {"clips", clips},
          {"more_meshes", Json::array()},
          {"lods", describe_lods(bake, kit, id)},
          {"bounds", json_of(bounds_of(corners))},
          {"origin", json_of(manifest.origin * kit.to_engine)},
          {"vertex_colors", !bake.mesh.color_sets.empty()}};
}

/// The decoder, reading its textures through a function of the kit's own.
std::string fetching_with(std::string glsl, std::string_view function) {
  constexpr std::string_view fetch = "texelFetch";
  return glsl.replace(glsl.find(fetch), fetch.size(), function);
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
      {"glsl_by_sampling", fetching_with(glsl, "sampled_texel")},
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

/// Godot acts on a name that ends in one of these words: "barn_col" would gain a collider, and
/// "water_wheel" would become a wheel and lose its mesh.
std::string godot_name(std::string name) {
  static const std::regex suffix(
      "(^|[-_])(noimp|(conv)?col(only)?|occ(only)?|rigid|navmesh|vehicle|wheel|alpha|vcol)[\\d\\s._"
      "]*$",
      std::regex::icase);
  std::ranges::replace(name, '$', '_');  // after which a suffix counts anywhere
  const std::string end = name.substr(name.size() - std::min<size_t>(name.size(), 64));
  return std::regex_search(end, suffix) ? name + "_vat" : name;
}

FileSet godot_meshes(const Bake& bake, const Kit& kit, const std::string& name,
                     const std::string& id) {
  FileSet files;
  for (auto& [role, model] : models_of(bake, name)) {
    model.nodes[0].name = godot_name(model.nodes[0].name);
    if (role == "rubble")
      model = rubble_model(bake, "Rubble",
                           kit.folder == "godot3" ? HullNames::godot3 : HullNames::godot4);
    for (Material& material : model.palette.materials) material.name = godot_name(material.name);
    files[id + mesh_suffix(role) + ".glb"] = io::encode_glb(model);
  }
  return files;
}

FileSet fbx_meshes(const Bake& bake, const Kit& kit, const std::string& id,
                   const FileSet& encoded) {
  const bool would_weld = kit.engine == Engine::unreal && bake.manifest.mode != Mode::bone;
  FileSet files;
  for (auto& [role, model] : engine_models(bake, id)) {
    io::Bytes& file = files[id + mesh_suffix(role) + ".fbx"];
    if (would_weld && role != "rubble") {
      model.meshes[0] = proof_against_welding(std::move(model.meshes[0]), bake.manifest.lookup_uv);
      file = io::encode_fbx(std::move(model));
    } else {
      file = encoded.at(role == "mesh" ? "fbx" : role + "_fbx");
    }
  }
  return files;
}

/// The meshes, images and description that Unreal's and Unity's scripts import.
FileSet described_files(const Bake& bake, const Kit& kit, const std::string& id,
                        const FileSet& encoded, Json description) {
  FileSet files = fbx_meshes(bake, kit, id, encoded);
  description["files"]["mesh"] = id + ".fbx";
  for (const TextureRole& role : texture_roles) {
    description["files"][role.name] =
        encoded.contains(role.name) ? texture_file_name(id, role, bake.manifest.precision.value())
                                    : "";
  }
  description["files"]["rubble"] = has_rubble(bake) ? id + "_rubble.fbx" : "";
  for (size_t i = 1; i <= bake.more_meshes.size(); ++i)
    description["more_meshes"].push_back(fmt::format("{}_mesh_{}.fbx", id, i));
  const Palette palette = engine_palette(bake);
  for (const Material& material : palette.materials)
    description["materials"].push_back(surface_json(material, palette, id, kit.last_uv_set));
  for (size_t i = 0; i < palette.images.size(); ++i)
    files[image_name(id, palette, i)] = palette.images[i].bytes;
  description.update(hooks_json(bake, kit.to_engine));
  files[id + ".vatbake"] = json_text(description);
  return files;
}

void add_kit(const Kit& kit, const Bake& bake, const std::string& name, const std::string& id,
             const FileSet& encoded, FileSet& files) {
  const Json description = describe(bake, kit, id);
  Blanks blanks = blanks_for(bake, name, description);
  blanks.merge(godot_blanks(bake, kit, description));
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
  // A copy of the bake, so that one folder is all that a project needs.
  const bool is_godot = kit.engine == Engine::godot;
  FileSet data = is_godot ? godot_meshes(bake, kit, name, id)
                          : described_files(bake, kit, id, encoded, description);
  for (const TextureRole& role : texture_roles) {
    if (encoded.contains(role.name))
      data[texture_file_name(id, role, bake.manifest.precision.value())] = encoded.at(role.name);
  }
  for (auto& [file, bytes] : data) {
    const std::string path = own + file;
    files[path] = std::move(bytes);
    // Godot wants the same settings beside each mesh, and beside each texture.
    const std::string settings = file.ends_with(".glb") ? id + ".glb.import" : "texture.import";
    if (is_godot) files[path + ".import"] = files.at(own + settings);
  }
  files.erase(own + "texture.import");
}

}  // namespace

FileSet kit_files(Engine engine, const Bake& bake, const std::string& name, const std::string& id,
                  const FileSet& encoded) {
  FileSet files;
  for (const Kit& kit : all_kits()) {
    const bool lacks_uv_sets = kit.folder == "godot3" && bake.manifest.mode == Mode::bone;
    if (kit.engine == engine && !lacks_uv_sets) add_kit(kit, bake, name, id, encoded, files);
  }
  return files;
}

void warn_of_lost_maps(const Bake& bake, std::span<const Engine> engines, Notes& notes) {
  size_t last_read = 0;
  for (const uint32_t index : materials_of(bake.mesh)) {
    for (const auto& [slot, name] : kit_maps) {
      const TextureMap* map = find_map(bake.palette.materials[index], slot);
      if (map != nullptr) last_read = std::max(last_read, map->uv_set);
    }
  }
  std::vector<std::string> kits;
  for (const Kit& kit : all_kits()) {
    if (std::ranges::count(engines, kit.engine) > 0 && last_read > kit.last_uv_set)
      kits.push_back(kit.folder);
  }
  if (kits.empty()) return;
  notes.warn("lost_uv_set",
             fmt::format("A map reads UV set {} of the bake, which these kits cannot: {}. Move it "
                         "to the model's first set, or it will lie wrongly there.",
                         last_read, fmt::join(kits, ", ")));
}

}  // namespace vatbake::bake
