#include "bake/format/manifest.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "bake/format/cloth.h"
#include "io/files/glob.h"
#include "io/files/json.h"
#include "io/os/paths.h"
#include "sim/core/limits.h"
#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

using Json = nlohmann::ordered_json;
using Input = nlohmann::json;

constexpr int format_number = 1;

Json json_of(const sim::SweepBox& box) {
  Json keys = Json::array();
  for (const sim::BoxKey& key : box.keys) {
    keys.push_back({{"time", key.time},
                    {"position", bake::json_of(key.position)},
                    {"size", bake::json_of(key.size)},
                    {"rotation", bake::json_of(key.rotation / degree)}});
  }
  return {{"keys", keys}};
}

Json json_of(const sim::SweepSphere& sphere) {
  return {{"center", bake::json_of(sphere.center)},
          {"radius", sphere.radius},
          {"start", sphere.start},
          {"duration", sphere.duration}};
}

Json json_of(const sim::Backdrop& backdrop) {
  Json json = Json::object();
  if (backdrop.ground_level) json["ground_level"] = *backdrop.ground_level;
  if (const auto& bowl = backdrop.bowl) {
    json["bowl"] = {{"center", {bowl->center.x, bowl->center.y}},
                    {"radius", bowl->radius},
                    {"depth", bowl->depth},
                    {"drop", bowl->drop}};
  }
  for (const sim::SweepBox& box : backdrop.boxes) json["boxes"].push_back(json_of(box));
  for (const sim::SweepSphere& sphere : backdrop.spheres)
    json["spheres"].push_back(json_of(sphere));
  for (const sim::SweepSphere& blast : backdrop.blasts) json["blasts"].push_back(json_of(blast));
  if (backdrop.gravity) json["gravity"] = *backdrop.gravity;
  for (const Box3& box : backdrop.colliders) json["colliders"].push_back(bake::json_of(box));
  return json;
}

Error malformed(std::string_view how) {
  return {Fault::input, "is not a sound manifest: {}. Bake again.", how};
}

const Input& field(const Input& object, const char* key) {
  if (!object.is_object() || !object.contains(key))
    throw malformed(fmt::format("\"{}\" is missing", key));
  return object[key];
}

size_t count_in(const Input& object, const char* key, size_t low, size_t high) {
  const double value = field(object, key).is_number() ? field(object, key).get<double>() : -1;
  if (value < static_cast<double>(low) || value > static_cast<double>(high) ||
      value != std::floor(value)) {
    throw malformed(fmt::format("\"{}\" is {}, and must be from {} to {}", key,
                                field(object, key).dump(), low, high));
  }
  return static_cast<size_t>(value);
}

Vec3 vector_in(const Input& object, const char* key) {
  const auto [x, y, z] = field(object, key).get<std::array<double, 3>>();
  return {x, y, z};
}

void check_readable(const Input& json) {
  const auto too_new = [](std::string_view what, const Input& value) {
    return Error(Fault::input, "has {} {}, which vatbake {} does not know. Use a later version.",
                 what, value.dump(), version());
  };
  if (count_in(json, "format", 1, 1'000'000) > format_number)
    throw too_new("format", json["format"]);
  if (field(json, "mode") == "skeletal" && io::list_in(json, "requires").empty())
    throw Error(Fault::input,
                "is of skeletal clips, which have no textures. `vatbake pack` makes those.");
  if (std::ranges::count(mode_names, field(json, "mode").get<std::string>()) == 0)
    throw too_new("mode", json["mode"]);
  for (const Input& need : io::list_in(json, "requires")) {
    if (need != "clips" && need != "scale" && need != "byte" && need != "meshopt")
      throw too_new("the requirement", need);
  }
}

std::vector<ClipRange> read_clips(const Input& json, size_t frames) {
  std::vector<ClipRange> clips;
  for (const Input& clip : io::list_in(json, "clips")) {
    const size_t first = count_in(clip, "first", 0, frames - 1);
    clips.push_back({field(clip, "name"), first, count_in(clip, "frames", 1, frames - first),
                     field(clip, "loop")});
  }
  return clips;
}

std::vector<LodEntry> read_lods(const Input& json) {
  std::vector<LodEntry> lods;
  for (const Input& lod : io::list_in(json, "lods")) {
    lods.push_back({field(lod, "role"), count_in(lod, "triangles", 1, triangle_limit.most),
                    field(lod, "distance"), field(lod, "primitives")});
    field(field(json, "files"), lods.back().role.c_str());
  }
  return lods;
}

Json requirements_of(const Manifest& manifest) {
  Json needs = Json::array();
  if (manifest.clips.size() > 1 || clips_of(manifest)[0].loops) needs.push_back("clips");
  if (manifest.files.contains("scale")) needs.push_back("scale");
  if (manifest.precision == Precision::byte) needs.push_back("byte");
  if (manifest.is_compressed) needs.push_back("meshopt");
  return needs;
}

Layout read_layout(const Input& json) {
  const Input& texture = field(json, "texture");
  const Input& order = field(texture, "layout");
  if (order != "frame-rows" && order != "piece-rows")
    throw malformed("the layout " + order.dump() + " is unknown");
  return {count_in(json, "pieces", 1, (json["mode"] == "vertex" ? vertex_limit : piece_limit).most),
          count_in(json, "frames", 1, frame_limit.most),
          count_in(texture, "width", 1, texel_limit.most),
          count_in(texture, "rows_per_frame", 1, texel_limit.most),
          order == "frame-rows" ? Order::frame_rows : Order::piece_rows};
}

std::map<std::string, std::string> read_files(const Input& files) {
  for (const char* role : {"mesh", "position", "rotation", "pieces"}) field(files, role);
  for (const Input& entry : files) {
    const std::string name = entry;
    if (name.empty() || name == ".." || name.find_first_of("/\\:") != std::string::npos) {
      throw malformed(entry.dump() + " is not the name of a file beside it");
    }
  }
  return files;
}

std::map<std::string, std::string> read_kit_hashes(const Input& hashes) {
  for (const auto& [path, hash] : hashes.items()) {
    if (path.starts_with('/') || path.find("..") != std::string::npos ||
        path.find_first_of("\\:") != std::string::npos)
      throw malformed(Input(path).dump() + " is not a path within its folder");
  }
  return hashes;
}

std::vector<sim::SweepSphere> spheres_in(const Input& json, const char* key) {
  std::vector<sim::SweepSphere> spheres;
  for (const Input& sphere : io::list_in(json, key))
    spheres.push_back({vector_in(sphere, "center"), field(sphere, "radius"), field(sphere, "start"),
                       field(sphere, "duration")});
  return spheres;
}

sim::Backdrop read_backdrop(const Input& json) {
  sim::Backdrop backdrop{.spheres = spheres_in(json, "spheres"),
                         .blasts = spheres_in(json, "blasts")};
  if (json.contains("ground_level")) backdrop.ground_level = json["ground_level"].get<double>();
  if (json.contains("gravity")) backdrop.gravity = json["gravity"].get<double>();
  for (const Input& box : io::list_in(json, "colliders"))
    backdrop.colliders.emplace_back(vector_in(box, "min"), vector_in(box, "max"));
  if (json.contains("bowl")) {
    const Input& bowl = json["bowl"];
    const auto [x, z] = field(bowl, "center").get<std::array<double, 2>>();
    backdrop.bowl = {field(bowl, "radius").get<double>(), field(bowl, "depth").get<double>(),
                     field(bowl, "drop").get<double>(), Vec2(x, z)};
  }
  for (const Input& box : io::list_in(json, "boxes")) {
    std::vector<sim::BoxKey>& keys = backdrop.boxes.emplace_back().keys;
    for (const Input& key : field(box, "keys")) {
      keys.push_back({field(key, "time"), vector_in(key, "position"), vector_in(key, "size"),
                      vector_in(key, "rotation") * degree});
    }
  }
  return backdrop;
}

Manifest parse_manifest(const Input& json) {
  check_readable(json);
  Manifest manifest{
      .layout = read_layout(json),
      .stated_height = count_in(field(json, "texture"), "height", 1, texel_limit.most),
      .fps = field(json, "fps"),
      .lookup_uv = count_in(json, "lookup_uv", 0, 16),
      .bounds = {vector_in(field(json, "bounds"), "min"), vector_in(field(json, "bounds"), "max")},
      .files = read_files(field(json, "files")),
      .hashes = json.value("hashes", Input::object()),
      .kit_hashes = read_kit_hashes(json.value("kits", Input::object())),
      .piece_names = json.value("piece_names", Input::array()),
      .backdrop = read_backdrop(json.value("stage", Input::object()))};
  manifest.mode = static_cast<Mode>(std::ranges::find(mode_names, json["mode"].get<std::string>()) -
                                    mode_names.begin());
  manifest.clips = read_clips(json, manifest.layout.frames);
  for (const Input& socket : io::list_in(json, "sockets")) {
    const auto [x, y, z, w] = field(socket, "rotation").get<std::array<double, 4>>();
    manifest.sockets.push_back({field(socket, "name"),
                                count_in(socket, "piece", 0, manifest.layout.pieces - 1),
                                vector_in(socket, "position"),
                                {w, x, y, z}});
  }
  manifest.cloth = cloth_in(json);
  manifest.budget = budget_from(json.value("budget", Input::object()));
  manifest.lods = read_lods(json);
  for (const Input& need : io::list_in(json, "requires"))
    manifest.is_compressed |= need == "meshopt";
  if (json.contains("error")) manifest.error = json["error"].get<double>();
  if (!(manifest.fps > 0)) throw malformed("\"fps\" is not above 0");
  if (json.contains("origin")) manifest.origin = vector_in(json, "origin");
  if (const Input& texture = json["texture"]; texture.contains("precision")) {
    manifest.precision =
        precision_named(texture["precision"].get<std::string>()).value_or(Precision::full);
  }
  return manifest;
}

}  // namespace

std::string_view version() {
  return VATBAKE_VERSION;
}

std::string counted_columns(const Manifest& manifest) {
  if (manifest.mode == Mode::vertex) return fmt::format("{} vertices", manifest.layout.pieces);
  return counted(manifest.layout.pieces, manifest.mode == Mode::bone ? "bone" : "piece");
}

std::vector<ClipRange> clips_of(const Manifest& manifest) {
  return manifest.clips.empty() ? std::vector<ClipRange>{{"collapse", 0, manifest.layout.frames}}
                                : manifest.clips;
}

Json travel_json(const Vec3& travel, double duration, std::span<const Vec3> path) {
  Json json{{"travel", json_of(travel)}, {"speed", duration > 0 ? travel.length() / duration : 0}};
  for (const Vec3& point : path) json["path"].push_back(json_of(point));
  return json;
}

std::string encode_manifest(const Manifest& manifest, const Json& settings) {
  const Layout& layout = manifest.layout;
  Json clips = Json::array();
  for (const ClipRange& clip : manifest.clips) {
    clips.push_back({{"name", clip.name},
                     {"first", clip.first},
                     {"frames", clip.frames},
                     {"loop", clip.loops}});
    const auto steps = static_cast<double>(clip.loops ? clip.frames : clip.frames - 1);
    if (clip.travel != Vec3(0))
      clips.back().update(travel_json(clip.travel, steps / manifest.fps, clip.path));
  }
  Json sockets = Json::array();
  for (const auto& [name, piece, position, q] : manifest.sockets)
    sockets.push_back({{"name", name},
                       {"piece", piece},
                       {"position", json_of(position)},
                       {"rotation", {q.v.x, q.v.y, q.v.z, q.r}}});
  Json json{{"format", format_number},
            {"generator", "vatbake"},
            {"version", version()},
            {"mode", mode_names.at(static_cast<size_t>(manifest.mode))},
            {"requires", requirements_of(manifest)},
            {"pieces", layout.pieces},
            {"frames", layout.frames},
            {"fps", manifest.fps == std::floor(manifest.fps) ? Json(static_cast<int>(manifest.fps))
                                                             : Json(manifest.fps)},
            {"clips", clips},
            {"lookup_uv", manifest.lookup_uv},
            {"texture",
             {{"width", layout.width},
              {"height", layout.rows * layout.frames},
              {"rows_per_frame", layout.rows},
              {"layout", layout.order == Order::frame_rows ? "frame-rows" : "piece-rows"},
              {"precision", encoding_of(manifest.precision.value()).name}}},
            {"bounds", json_of(manifest.bounds)},
            {"origin", json_of(manifest.origin)},
            {"files", manifest.files},
            {"hashes", manifest.hashes},
            {"kits", manifest.kit_hashes},
            {"sockets", sockets},
            {"budget", json_of(manifest.budget)},
            {"stage", json_of(manifest.backdrop)}};
  for (const auto& [role, triangles, distance, primitives] : manifest.lods) {
    json["lods"].push_back({{"role", role},
                            {"triangles", triangles},
                            {"distance", distance},
                            {"primitives", primitives}});
  }
  if (manifest.error) json["error"] = *manifest.error;
  if (!manifest.cloth.empty()) json["cloth"] = cloth_json(manifest.cloth);
  json["settings"] = settings;
  json["piece_names"] = manifest.piece_names;
  return json_text(json);
}

Manifest read_manifest(const io::Path& path) {
  const io::Bytes text = io::read_file(path);
  return blaming(path.string(), [&] {
    try {
      return parse_manifest(io::parse_json(text, "manifest"));
    } catch (const Input::exception& error) {
      throw malformed(io::reason_of(error));
    }
  });
}

std::vector<io::Path> find_manifests(const io::Path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(path, ignored)) {
    if (io::extension_of(path) == ".json" || !std::filesystem::exists(path, ignored)) return {path};
    for (const io::Path& near :
         {manifest_beside(path), manifest_beside(io::Path(path).replace_extension())}) {
      if (std::filesystem::exists(near, ignored)) return {near};
    }
    if (is_output_model(path)) {
      throw Error(Fault::input, "{}: has no *{} file beside it. Copy that with it, or bake again.",
                  path.string(), manifest_suffix);
    }
    return {path};
  }
  std::vector<io::Path> found;
  const auto look = [&](const io::Path& folder, std::string_view suffix) {
    for (const io::FolderEntry& entry : io::list_folder(folder)) {
      if (entry.name.string().ends_with(suffix)) found.push_back(folder / entry.name);
    }
  };
  look(path, manifest_suffix);
  if (found.empty()) look(path, sidefx_suffix);
  if (found.empty()) look(path / "data", sidefx_suffix);
  if (found.empty()) found = io::glob(path, "**/*" + std::string(manifest_suffix)).files;
  if (found.empty()) {
    throw Error(Fault::input,
                "{}: has no *{} file, so it holds no finished bake. Check the path, or bake again.",
                path.string(), manifest_suffix);
  }
  std::ranges::sort(found);
  return found;
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json json_of(const Vec3& v) {
  return {v.x, v.y, v.z};
}

Json json_of(const Box3& box) {
  return {{"min", json_of(box.min)}, {"max", json_of(box.max)}};
}

}  // namespace vatbake::bake
