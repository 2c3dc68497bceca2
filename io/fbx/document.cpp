#include "io/fbx/document.h"

#include <map>

#include "io/files/json.h"

namespace vatbake::io::fbx {
namespace {

constexpr Id document_id = 1000;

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
  set_frame_rate(properties, fps);
}

void count_objects(Record& definitions, const Record& objects) {
  std::map<std::string, int32_t> counts{{"GlobalSettings", 1}};
  for (const Record& object : objects.children) ++counts[object.name];
  child_of(definitions, "Count").values = {static_cast<int32_t>(objects.children.size() + 1)};
  for (Record& type : definitions.children) {
    if (type.name != "ObjectType") continue;
    const auto count = counts.extract(std::string(type.text()));
    child_of(type, "Count").values = {count.empty() ? 0 : count.mapped()};
  }
  for (const auto& [kind, count] : counts) definitions.add("ObjectType", kind).add("Count", count);
}

}  // namespace

Object Document::add(const std::string& kind, const std::string& category, const std::string& name,
                     const std::string& subclass) {
  const Id id = first_id_ + static_cast<Id>(objects_.children.size());
  std::string label = valid_utf8(name);
  std::erase(label, '\0');
  return {id, objects_.add(kind, id, label.append(name_separator) + category, subclass)};
}

void Document::connect(Id child, Id parent, const std::string& property) {
  Record& connection = connections_.add("C", property.empty() ? "OO" : "OP", child, parent);
  if (!property.empty()) connection.values.emplace_back(property);
}

Bytes Document::encode(double fps, const Packing& packing) && {
  Record root;
  add_settings(root, fps);
  Record& documents = root.add("Documents");
  documents.add("Count", 1);
  documents.add("Document", document_id, "Scene", "Scene").add("RootNode", scene_root);
  root.add("References");
  Record& definitions = root.add("Definitions");
  definitions.add("Version", 100);
  count_objects(definitions, objects_);
  root.children.push_back(std::move(objects_));
  root.children.push_back(std::move(connections_));
  return encode_records(std::move(root), packing);
}

void Document::add_to(Record& root) && {
  Record& objects = child_of(root, "Objects");
  objects.children.splice(objects.children.end(), objects_.children);
  Record& connections = child_of(root, "Connections");
  connections.children.splice(connections.children.end(), connections_.children);
  count_objects(child_of(root, "Definitions"), objects);
}

Record& child_of(Record& parent, const std::string& name) {
  const auto child = std::ranges::find(parent.children, name, &Record::name);
  return child == parent.children.end() ? parent.add(name) : *child;
}

void set_frame_rate(Record& properties, double fps) {
  const std::map<double, int32_t> time_modes{{120, 1}, {100, 2}, {60, 3},  {50, 4},
                                             {48, 5},  {30, 6},  {25, 10}, {24, 11}};
  set_enum(properties, "TimeMode",
           time_modes.contains(fps) ? time_modes.at(fps) : custom_time_mode);
  properties.add("P", "CustomFrameRate", "double", "Number", "", fps);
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
