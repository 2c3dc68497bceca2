#include "bake/format/skeletal.h"

#include <nlohmann/json.hpp>

#include "bake/format/cloth.h"
#include "bake/format/manifest.h"
#include "io/files/json.h"
#include "sim/core/error.h"

namespace vatbake::bake {
namespace {

using Json = nlohmann::ordered_json;
using Input = nlohmann::json;

Vec3 vector_of(const Input& json) {
  return {json.at(0), json.at(1), json.at(2)};
}

long frame_of(const sim::Incident& incident, const ClipRecord& clip) {
  return std::lround(incident.time * clip.fps);
}

Json incident_json(const sim::Incident& incident, const ClipRecord& clip) {
  return {{"bone", incident.bone},
          {"collider", incident.collider},
          {"frame", frame_of(incident, clip)}};
}

sim::Incident read_incident(const Input& node, const char* key, const ClipRecord& clip) {
  if (!node.contains(key)) return {};
  return {node[key].at("bone"), node[key].at("collider"),
          node[key].at("frame").get<int>() / clip.fps};
}

ClipRecord read_clip(const Input& json) {
  ClipRecord clip{json.at("name"), json.at("duration"), json.at("fps"), json.at("loop")};
  if (!(clip.fps >= 1 && clip.fps <= 1000 && clip.duration >= 0 && clip.duration <= 1e5))
    throw Error(Fault::input, "has a clip of no usable length or rate. Bake again.");
  for (const Input& node : json.at("nodes")) {
    clip.nodes.push_back(
        {node.at("name"),
         {node.at("stretch"), node.at("limit_error_degrees").get<double>() * degree,
          node.at("penetration_m"), node.at("blended_degrees").get<double>() * degree,
          node.at("substeps"), node.at("capped_steps"), 0, read_incident(node, "deepest", clip),
          read_incident(node, "first_capped", clip)}});
  }
  if (json.contains("deep_penetration_m")) clip.deep = json["deep_penetration_m"].get<double>();
  clip.parameters = json.value("parameters", clip.parameters);
  return clip;
}

SkeletalRecord parse_record(const Input& json) {
  SkeletalRecord record{
      {{"model", json.at("files").at("model")}, {"before", json.at("files").at("before")}},
      json.at("hashes")};
  for (const auto& [role, name] : record.files) {
    if (name.empty() || name == ".." || name.find_first_of("/\\:") != std::string::npos)
      throw Error(Fault::input, "names \"{}\", which is not a file beside it. Bake again.", name);
  }
  for (const Input& clip : json.at("clips")) record.clips.push_back(read_clip(clip));
  if (record.clips.empty()) throw Error(Fault::input, "lists no clip. Bake again.");
  for (const Input& guide : json.at("guides")) {
    record.guides.push_back({guide.at("kind"), guide.at("bone"), vector_of(guide.at("at")),
                             vector_of(guide.at("along")), vector_of(guide.at("size"))});
  }
  record.cloth = cloth_in(json);
  return record;
}

}  // namespace

Json json_of(const ClipRecord& clip) {
  Json nodes = Json::array();
  for (const auto& [name, report] : clip.nodes) {
    nodes.push_back({{"name", name},
                     {"stretch", report.stretch},
                     {"limit_error_degrees", report.limit_error / degree},
                     {"penetration_m", report.penetration},
                     {"blended_degrees", report.blended / degree},
                     {"substeps", report.substeps},
                     {"capped_steps", report.capped_ticks},
                     {"simulated_seconds", report.simulated}});
    if (!report.deepest.bone.empty()) nodes.back()["deepest"] = incident_json(report.deepest, clip);
    if (!report.first_cap.bone.empty())
      nodes.back()["first_capped"] = incident_json(report.first_cap, clip);
  }
  Json json{{"name", clip.name},
            {"duration", clip.duration},
            {"fps", clip.fps},
            {"loop", clip.loops},
            {"nodes", nodes},
            {"get_ups", clip.get_ups},
            {"parameters", clip.parameters},
            {"additive", clip.is_additive}};
  json.update(travel_json(clip.travel, clip.duration, clip.path));
  if (!clip.grid.empty()) json["grid"] = {{"name", clip.grid}, {"at", clip.point}};
  if (clip.deep) json["deep_penetration_m"] = *clip.deep;
  return json;
}

std::string penetration_text(const ClipRecord& clip, const sim::SolveReport& report) {
  return fmt::format("{} is {:.1f} cm inside {}, in frame {} of {}", report.deepest.bone,
                     100 * report.penetration, report.deepest.collider,
                     frame_of(report.deepest, clip), clip.name);
}

std::string cap_text(const ClipRecord& clip, const sim::SolveReport& report) {
  const auto& [bone, collider, time] = report.first_cap;
  if (bone.empty()) return "in " + clip.name;
  return fmt::format("first at {}{}{}, in frame {} of {}", bone,
                     collider.empty() ? "" : " against ", collider,
                     frame_of(report.first_cap, clip), clip.name);
}

std::string encode_record(const SkeletalRecord& record, const Json& settings) {
  Json json{{"format", 1},
            {"generator", "vatbake"},
            {"version", version()},
            {"mode", "skeletal"},
            {"files", record.files},
            {"hashes", record.hashes},
            {"clips", Json::array()},
            {"settings", settings},
            {"guides", Json::array()}};
  for (const ClipRecord& clip : record.clips) json["clips"].push_back(json_of(clip));
  for (const sim::Guide& guide : record.guides) {
    json["guides"].push_back({{"kind", guide.kind},
                              {"bone", guide.bone},
                              {"at", json_of(guide.at)},
                              {"along", json_of(guide.along)},
                              {"size", json_of(guide.size)}});
  }
  if (!record.cloth.empty()) json["cloth"] = cloth_json(record.cloth);
  return json_text(json);
}

Model bare_skeleton(const Model& model, std::vector<Clip> clips) {
  Model bare{.nodes = model.nodes, .clips = std::move(clips)};
  for (Node& node : bare.nodes) node.mesh = node.skin = std::nullopt;
  for (Clip& clip : bare.clips)
    std::erase_if(clip.tracks,
                  [](const Track& track) { return track.property == Property::morph; });
  std::erase_if(bare.clips, [](const Clip& clip) { return clip.tracks.empty(); });
  return bare;
}

std::array<io::Path, 3> skeletal_paths(const io::Path& output) {
  return {output, io::Path(output) += ".before", manifest_beside(output)};
}

std::vector<io::OutputFile> skeletal_files(const io::Path& output, io::Bytes model,
                                           io::Bytes before, SkeletalRecord record,
                                           const Json& settings) {
  const std::array paths = skeletal_paths(output);
  record.files = {{"model", paths[0].filename().string()},
                  {"before", paths[1].filename().string()}};
  record.hashes = {{"model", io::hash_of(model)}, {"before", io::hash_of(before)}};
  std::vector<io::OutputFile> files;
  files.push_back({paths[0], std::move(model)});
  files.push_back({paths[1], std::move(before)});
  files.push_back({paths[2], encode_record(record, settings)});
  return files;
}

bool is_skeletal(const io::Path& path) {
  try {
    const Input json = io::parse_json(io::read_file(path), "manifest");
    return json.is_object() && json.value("mode", Input()) == "skeletal" &&
           json.value("format", Input()) == 1 && io::list_in(json, "requires").empty();
  } catch (const Error&) {
    return false;  // the other reader says what is wrong
  }
}

SkeletalRecord parse_record(std::string_view text, const io::Path& path) {
  return blaming(path.string(), [&] {
    try {
      return parse_record(io::parse_json(text, "manifest"));
    } catch (const Input::exception& error) {
      throw Error(Fault::input, "is not a sound manifest: {}. Bake again.", io::reason_of(error));
    }
  });
}

}  // namespace vatbake::bake
