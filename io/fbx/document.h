// An FBX file as objects and the connections between them.
#pragma once

#include "io/fbx/record.h"
#include "sim/geometry/math.h"

namespace vatbake::io::fbx {

using Id = int64_t;

inline constexpr Id scene_root = 0;
inline constexpr int32_t custom_time_mode = 14;

struct Object {
  Id id;
  Record& record;
};

class Document {
 public:
  /// Objects get the ids from `first_id` on.
  explicit Document(Id first_id = 1001) : first_id_(first_id) {}

  /// `kind` is the record's name, and `category` the class that goes with the object's name.
  Object add(const std::string& kind, const std::string& category, const std::string& name,
             const std::string& subclass = "");

  /// To the parent itself, or to one of its properties.
  void connect(Id child, Id parent, const std::string& property = "");

  /// Y up, right-handed, in centimetres.
  [[nodiscard]] Bytes encode(double fps, const Packing& packing = {}) &&;

  /// Adds the objects and connections to the records of another file, and counts them there.
  void add_to(Record& root) &&;

 private:
  Id first_id_;
  Record objects_{"Objects"};
  Record connections_{"Connections"};
};

/// The first child of that name, which is added if there is none.
Record& child_of(Record& parent, const std::string& name);

// These add to a "Properties70" record.
void set_frame_rate(Record& properties, double fps);
void set_int(Record& properties, const std::string& name, int32_t value);
void set_enum(Record& properties, const std::string& name, int32_t value);
void set_number(Record& properties, const std::string& name, double value);
void set_vector(Record& properties, const std::string& name, const std::string& type,
                const Vec3& value);

}  // namespace vatbake::io::fbx
