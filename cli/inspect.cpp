#include "bake/inspect/inspect.h"

#include <nlohmann/json.hpp>

#include "bake/format/manifest.h"
#include "bake/job/file_codecs.h"
#include "cli/command.h"
#include "sim/core/names.h"

namespace vatbake::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t parts_shown = 20;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const bake::Inspection& found) {
  Json parts = Json::array();
  for (const bake::PartFacts& part : found.parts) {
    parts.push_back({{"name", part.name},
                     {"triangles", part.triangles},
                     {"shells", part.shells},
                     {"open_shells", part.open_shells},
                     {"bounds", bake::json_of(part.bounds)}});
  }
  Json uv_sets = Json::array();
  for (const std::optional<size_t>& pieces : found.uv_sets)
    uv_sets.push_back({{"pieces", or_null(pieces)}});
  Json bones = Json::array();
  for (const auto& [name, parent, tip] : found.bones)
    bones.push_back({{"name", name}, {"parent", parent}, {"tip", bake::json_of(tip)}});
  Json clips = Json::array();
  for (const auto& [name, duration] : found.clips)
    clips.push_back({{"name", name}, {"duration", duration}});
  return {{"format", found.format},
          {"unit_m", or_null(found.space.unit)},
          {"up", found.space.up.empty() ? Json() : Json(found.space.up)},
          {"size", bake::json_of(found.bounds.size())},
          {"bounds", bake::json_of(found.bounds)},
          {"nodes", found.nodes},
          {"triangles", found.triangles},
          {"vertices", found.vertices},
          {"shells", found.shells},
          {"open_shells", found.open_shells},
          {"uv_sets", uv_sets},
          {"color_sets", found.color_sets},
          {"tangents", found.has_tangents},
          {"materials", found.materials},
          {"images", found.images},
          {"mesh_nodes", parts},
          {"bones", bones},
          {"clips", clips}};
}

std::string size_text(const Box3& box) {
  return fmt::format("{:.4g} x {:.4g} x {:.4g} m", box.size().x, box.size().y, box.size().z);
}

std::string text_of(const bake::Inspection& found) {
  std::string text;
  const auto row = [&](std::string_view name, const std::string& value) {
    text += fmt::format("{:<11}{}\n", name, value.empty() ? "none" : value);
  };
  const Vec3& low = found.bounds.min;
  row("format", found.format);
  row("unit", found.space.unit ? fmt::format("{:g} m", *found.space.unit)
                               : "not stated; taken as metres (see --scale)");
  row("up", found.space.up.empty() ? "not stated; taken as +y (see --up)" : found.space.up);
  row("size", fmt::format("{}, from ({:.4g}, {:.4g}, {:.4g})", size_text(found.bounds), low.x,
                          low.y, low.z));
  row("nodes", fmt::format("{}, of which {} with a mesh", found.nodes, found.parts.size()));
  row("geometry",
      fmt::format("{} triangles, {} vertices, {}, {}tangents", found.triangles, found.vertices,
                  counted(found.color_sets, "colour set"), found.has_tangents ? "" : "no "));
  row("shells", fmt::format("{}, of which {} open", found.shells, found.open_shells));
  for (size_t set = 0; set < found.uv_sets.size(); ++set) {
    const std::optional<size_t>& pieces = found.uv_sets[set];
    row(fmt::format("UV set {}", set),
        pieces ? fmt::format("--split uv:{} gives {}", set, counted(*pieces, "piece"))
               : "varies across triangles");
  }
  row("materials", some_of(found.materials));
  row("images", some_of(found.images));
  for (size_t i = 0; i < std::min(found.parts.size(), parts_shown); ++i) {
    const bake::PartFacts& part = found.parts[i];
    row(i == 0 ? "meshes" : "",
        fmt::format("{}: {}, {} ({} open), {}", part.name, counted(part.triangles, "triangle"),
                    counted(part.shells, "shell"), part.open_shells, size_text(part.bounds)));
  }
  if (found.parts.size() > parts_shown)
    row("", fmt::format("and {} more; --json lists them all", found.parts.size() - parts_shown));
  for (const bake::ClipFacts& clip : found.clips)
    row(&clip == found.clips.data() ? "clips" : "",
        fmt::format("{}: {:.3g} s", clip.name, clip.duration));
  for (const bake::BoneFacts& bone : found.bones) {
    const auto to_millimetres = [](double v) { return std::round(v * 1000) / 1000 + 0.0; };
    row(&bone == found.bones.data() ? "bones" : "",
        fmt::format("{}: on {}, to ({:g}, {:g}, {:g})", bone.name,
                    bone.parent.empty() ? "nothing" : bone.parent, to_millimetres(bone.tip.x),
                    to_millimetres(bone.tip.y), to_millimetres(bone.tip.z)));
  }
  return text;
}

}  // namespace

Command inspect_command() {
  auto job = std::make_shared<bake::Job>();
  const Settings model{{"input", "MODEL", job->input, codec::path(), "The model to describe."}};
  return {"inspect", "Show a model's size, axes, nodes, open shells, bones and clips",
          joined({model, settings_of(job->import)}), [job](Run& run) {
            if (job->input.empty()) throw Error(Fault::usage, "No model given. Name one.");
            const bake::Inspection found =
                bake::inspect(job->input, job->import, run.context.notes);
            run.json.update(json_of(found));
            run.text = text_of(found);
            run.text_is_product = true;
          }};
}

}  // namespace vatbake::cli
