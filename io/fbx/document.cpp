#include "io/fbx/document.h"

#include <map>

#include "io/files/json.h"

namespace vatbake::io::fbx {
namespace {

constexpr Id document_id = 1000;
constexpr int32_t custom_frame_rate = 14;

void add_settings(Record& root, double fps) {
  Record& settings = root.add("GlobalSettings");
  settings.add("Version", 1000);
  Record& properties = settings.add("Properties70");
  for (const auto& [name, axis] : {std::pair<std::string, int>("UpAxis", 1),
                                   {"FrontAxis", 2},
                                   {"CoordAxis", 0},
                                   {"OriginalUpAxis", 1}}) {
    set_int(properties, name, axis);
    set_int(properties, name + "Sign", 1);
  }
  properties.add("P", "UnitScaleFactor", "double", "Number", "", 1.0);
  properties.add("P", "OriginalUnitScaleFactor", "double", "Number", "", 1.0);
  const std::map<double, int32_t> time_modes{{120, 1}, {100, 2}, {60, 3},  {50, 4},
                                             {48, 5},  {30, 6},  {25, 10}, {24, 11}};
  set_enum(properties, "TimeMode",
           time_modes.contains(fps) ? time_modes.at(fps) : custom_frame_rate);
  properties.add("P", "CustomFrameRate", "double", "Number", "", fps);
}

void add_definitions(Record& root, const Record& objects) {
  std::map<std::string, int32_t> counts{{"GlobalSettings", 1}};
  for (const Record& object : objects.children) ++counts[object.name];
  Record& definitions = root.add("Definitions");
  definitions.add("Version", 100);
  definitions.add("Count", static_cast<int32_t>(objects.children.size() + 1));
  for (const auto& [kind, count] : counts) definitions.add("ObjectType", kind).add("Count", count);
}

}  // namespace

Object Document::add(const std::string& kind, const std::string& category, const std::string& name,
                     const std::string& subclass) {
  const Id id = document_id + 1 + static_cast<Id>(objects_.children.size());
  std::string label = valid_utf8(name);
  std::erase(label, '\0');
  return {id, objects_.add(kind, id, label + '\0' + '\1' + category, subclass)};
}

void Document::connect(Id child, Id parent, const std::string& property) {
  Record& connection = connections_.add("C", property.empty() ? "OO" : "OP", child, parent);
  if (!property.empty()) connection.values.emplace_back(property);
}

Bytes Document::encode(double fps) && {
  Record root;
  add_settings(root, fps);
  Record& documents = root.add("Documents");
  documents.add("Count", 1);
  documents.add("Document", document_id, "Scene", "Scene").add("RootNode", scene_root);
  root.add("References");
  add_definitions(root, objects_);
  root.children.push_back(std::move(objects_));
  root.children.push_back(std::move(connections_));
  return encode_records(std::move(root));
}

void set_int(Record& properties, const std::string& name, int32_t value) {
  properties.add("P", name, "int", "Integer", "", value);
}

void set_enum(Record& properties, const std::string& name, int32_t value) {
  properties.add("P", name, "enum", "", "", value);
}

void set_number(Record& properties, const std::string& name, double value) {
  properties.add("P", name, "Number", "", "A", value);
}

void set_vector(Record& properties, const std::string& name, const std::string& type,
                const Vec3& value) {
  properties.add("P", name, type, "", "A", value.x, value.y, value.z);
}

}  // namespace vatbake::io::fbx
