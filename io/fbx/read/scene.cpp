#include "io/fbx/read/scene.h"

#include "io/fbx/decode.h"
#include "io/files/text.h"
#include "io/import/import.h"

namespace vatbake::io::fbx {
namespace {

constexpr int64_t oldest_version = 7100;
constexpr double newer_tick_rate = 141'120'000;
constexpr int64_t older_tick_code = 127;

Record decode(std::string_view bytes) {
  if (bytes.starts_with(binary_signature)) return decode_binary(bytes);
  const std::string text = as_utf8(bytes);
  if (text.find("FBXHeaderExtension") == std::string::npos)
    throw Error(Fault::input, "is not an FBX file, or is cut short. Export it again.");
  return decode_ascii(text);
}

void read_header(Scene& scene) {
  const Record& header = (*scene.root)["FBXHeaderExtension"];
  const int64_t version = header["FBXVersion"].integer();
  if (version < oldest_version || version > UINT16_MAX) {
    throw Error(Fault::input,
                "is FBX version {}, which vatbake does not read. Export it as FBX 2011 or later.",
                version);
  }
  scene.version = static_cast<uint32_t>(version);
  scene.creator = header["Creator"].text();
  const Record& tick_code = header["OtherFlags"]["TCDefinition"];
  if (tick_code.exists() && header["FBXHeaderVersion"].integer() >= 1004
          ? tick_code.integer() != older_tick_code
          : version >= 8000)
    scene.tick_rate = newer_tick_rate;
}

void add_elements(Scene& scene) {
  const Record& root = *scene.root;
  const Record* none = &root[""];
  std::map<std::string_view, const Record*> templates;
  for (const Record& type : root["Definitions"].children)
    templates.emplace(type.text(), &type["PropertyTemplate"]);
  scene.settings = {scene_root, &root["GlobalSettings"], none};
  scene.elements[scene_root] = {scene_root, none, none};
  for (const Record& record : root["Objects"].children) {
    const Id id = record.integer();
    const Record* defaults = templates.try_emplace(record.name, none).first->second;
    const auto [entry, is_new] = scene.elements.try_emplace(id, Element{id, &record, defaults});
    if (is_new) scene.in_order.push_back(&entry->second);
  }
}

void add_links(Scene& scene) {
  for (const Record& connection : (*scene.root)["Connections"].children) {
    const auto source = scene.elements.find(connection.integer(1));
    const auto target = scene.elements.find(connection.integer(2));
    if (!connection.text().starts_with('O') || source == scene.elements.end() ||
        target == scene.elements.end())
      continue;
    target->second.sources.push_back({&source->second, connection.text(3)});
    source->second.targets.push_back({&target->second, connection.text(3)});
  }
}

}  // namespace

std::string Element::name() const {
  const std::string_view label = record->text(1);
  return std::string(label.substr(0, label.find(name_separator)));
}

const Record& Element::property(std::string_view name) const {
  for (const Record* owner : {record, defaults}) {
    for (const Record& entry : (*owner)["Properties70"].children) {
      if (entry.text() == name) return entry;
    }
  }
  return (*record)[""];
}

double Element::number(std::string_view name, double fallback) const {
  return property(name).number(4, fallback);
}

Vec3 Element::vector(std::string_view name, const Vec3& fallback) const {
  const Record& entry = property(name);
  return {entry.number(4, fallback.x), entry.number(5, fallback.y), entry.number(6, fallback.z)};
}

std::vector<const Element*> Element::children(std::string_view kind,
                                              std::string_view of_subclass) const {
  std::vector<const Element*> found;
  for (const auto& [source, to_property] : sources) {
    if (to_property.empty() && source->record->name == kind &&
        (of_subclass.empty() || source->subclass() == of_subclass))
      found.push_back(source);
  }
  return found;
}

Scene read_scene(std::string_view bytes) {
  Scene scene{std::make_unique<Record>(decode(bytes))};
  std::erase_if(scene.root->children, [](const Record& record) { return !record.exists(); });
  read_header(scene);
  if (!(*scene.root)["Connections"].exists()) throw damaged("it stops before its connections");
  add_elements(scene);
  add_links(scene);
  return scene;
}

}  // namespace vatbake::io::fbx
