// An FBX file's objects, with their properties and the connections between them.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "io/fbx/document.h"

namespace vatbake::io::fbx {

struct Element;

struct Link {
  const Element* element = nullptr;
  std::string_view property;  // of the target; empty if it is to the object itself
};

/// One object of the file.
struct Element {
  Id id = scene_root;
  const Record* record = nullptr;
  const Record* defaults = nullptr;  // the file's template for objects of its kind
  std::vector<Link> sources;         // what is connected to it, in the file's order
  std::vector<Link> targets;         // what it is connected to

  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string_view subclass() const { return record->text(2); }

  /// The "P" record of that name, whose numbers start at its value 4. It may not exist.
  [[nodiscard]] const Record& property(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name, double fallback) const;
  [[nodiscard]] Vec3 vector(std::string_view name, const Vec3& fallback) const;

  /// The sources whose record has that name and, if one is given, that subclass.
  [[nodiscard]] std::vector<const Element*> children(std::string_view kind,
                                                     std::string_view of_subclass = "") const;
};

struct Scene {
  std::unique_ptr<Record> root;  // which the elements point into
  std::map<Id, Element> elements;
  std::vector<const Element*> in_order;  // all but the scene's root
  Element settings;
  std::string creator;
  uint32_t version = 0;
  double tick_rate = ticks_a_second;

  /// Blender has meanings of its own for several values.
  [[nodiscard]] bool is_blenders() const { return creator.find("Blender") != std::string::npos; }
};

/// Binary or ASCII. Fails on a file that is older than FBX 7.1.
[[nodiscard]] Scene read_scene(std::string_view bytes);

}  // namespace vatbake::io::fbx
