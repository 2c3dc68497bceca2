#include "bake/tune/panel.h"

#include <nlohmann/json.hpp>

#include "bake/job/describe.h"
#include "bake/job/job_text.h"

namespace vatbake::bake {
namespace {

using Json = nlohmann::ordered_json;

/// A slider covers the usual values, and any allowed one can be typed beside it.
struct Dial {
  std::string_view kinds;
  std::string_view key;
  std::string_view label;
  std::array<double, 3> slider{};  // from, to and step; zeros for none
};

constexpr std::array dials{
    Dial{"collapse", "preset", "Preset"},
    Dial{"collapse", "toward", "Toward", {-180, 180, 5}},
    Dial{"collapse fracture", "pieces", "Pieces", {2, 600, 1}},
    Dial{"collapse fracture", "made_of", "Made of"},
    Dial{"collapse fracture", "rough", "Rough cracks", {0, 2, 0.1}},
    Dial{"fracture", "repair.hollow", "Wall thickness"},
    Dial{"collapse", "structure.on", "Bears load"},
    Dial{"collapse", "structure.strength", "Strength", {1, 50, 0.5}},
    Dial{"collapse", "physics.gravity_scale", "Gravity", {0.05, 4, 0.05}},
    Dial{"collapse", "frames", "Frames", {20, 300, 1}},
    Dial{"collapse", "events.count", "Dust", {0, 300, 10}},
    Dial{"collapse fracture", "inside.color", "Inside colour"},
    Dial{"collapse fracture", "seed", "Cut seed", {1, 50, 1}},
    Dial{"collapse", "motion_seed", "Motion seed", {1, 50, 1}},
    Dial{"cloth", "meshes", "Cloth"},
    Dial{"cloth", "pin", "Pinned"},
    Dial{"cloth", "fabric.kind", "Fabric"},
    Dial{"cloth", "air.wind", "Wind", {0, 20, 0.5}},
    Dial{"cloth", "air.eddies", "Ripples", {0, 0.5, 0.01}},
    Dial{"cloth", "subdivide", "Subdivide", {0, 4, 1}},
    Dial{"pack", "mode", "Mode"},
    Dial{"bones", "chains", "Chains"},
    Dial{"pack bones cloth", "clips", "Clips"},
    Dial{"bones cloth", "loop", "Loop"},
    Dial{"pack bones", "fps", "Frames a second", {10, 60, 1}},
    Dial{"pack", "texture.precision", "Precision"},
    Dial{"bones", "node", "Nodes"},
};

/// Drops each key of a table within `part` that makes no difference to the setting.
void drop_defaults(const Setting& setting, const Value& whole, Value& part) {
  const auto meaning = [&] {
    try {
      return setting.set(whole) ? to_toml(setting.get()) : "";
    } catch (const Error&) {
      return std::string();
    }
  };
  for (size_t i = part.items.size(); i-- > 0;) {
    if (part.type == Value::Type::table) {
      const std::string before = meaning();
      const Value item = part.items[i];
      const auto place = part.items.erase(part.items.begin() + static_cast<std::ptrdiff_t>(i));
      if (meaning() == before) continue;
      part.items.insert(place, item);
    }
    drop_defaults(setting, whole, part.items[i]);
  }
}

Json row_of(const Setting& setting, const Value& value, const Value* given) {
  Value brief = given == nullptr ? value : *given;
  if (given == nullptr && setting.shapes_result) drop_defaults(setting, brief, brief);
  return {{"key", setting.key},
          {"help", setting.help},
          {"allowed", setting.allowed},
          {"choices", setting.choices},
          {"example", setting.example},
          {"fixed", !setting.shapes_result},
          {"given", given != nullptr},
          {"value", recorded_json(value)},
          {"brief", recorded_json(brief)},
          {"text", brief.type == Value::Type::text ? brief.text : to_toml(brief)}};
}

}  // namespace

Json panel_json(const Draft& draft, const std::optional<Value>& chosen) {
  io::Inputs inputs;
  const OpenDraft open(draft, inputs);
  const Value own = current_values(open.settings);
  std::vector<Json> rows;
  for (size_t i = 0; i < open.settings.size(); ++i) {
    const Value* given = value_at(open.file.layers.back(), open.settings[i].key);
    const bool was_chosen = given == nullptr && chosen && chosen->items.size() == own.items.size();
    rows.push_back(row_of(open.settings[i], (was_chosen ? *chosen : own).items[i], given));
  }
  Json panel = Json::array();
  for (const Dial& dial : dials) {
    const auto row =
        std::ranges::find(rows, Json(dial.key), [](const Json& each) { return each["key"]; });
    if (row == rows.end() || dial.kinds.find(open.file.kind->text) == std::string_view::npos)
      continue;
    (*row)["label"] = dial.label;
    if (dial.slider[2] > 0) (*row)["slider"] = dial.slider;
    panel.push_back(std::move(*row));
    rows.erase(row);
  }
  for (Json& row : rows) panel.push_back(std::move(row));
  return {{"kind", open.file.kind->text}, {"rows", std::move(panel)}};
}

}  // namespace vatbake::bake
