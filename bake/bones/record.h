// The manifest that `bones` writes beside its output. See docs/format.md.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>

#include "io/files.h"
#include "sim/bones/chain.h"

namespace vatbake::bake {

struct NodeRecord {
  std::string name;
  sim::ChainReport report;
};

struct ClipRecord {
  std::string name;
  double duration = 0;  // s
  double fps = 30;
  bool loops = false;
  std::vector<NodeRecord> nodes;
  std::map<std::string, std::vector<double>> parameters;  // in each frame
  std::vector<std::string> get_ups;
};

/// A shape for previews to draw, in a bone's axes or else the model's.
struct Guide {
  std::string kind;  // box, cone, arc, capsule, plane or line
  std::string bone;
  Vec3 at;     // a centre, an end or a point; an arc's axis
  Vec3 along;  // the bone, the capsule, the line, or a plane's normal
  Vec3 size;   // a box's; or a cone's angle, an arc's two, or a radius
};

struct SkeletalRecord {
  std::map<std::string, std::string> files;  // by role: model, before
  std::map<std::string, std::string> hashes;
  std::vector<ClipRecord> clips;
  std::vector<Guide> guides;
};

[[nodiscard]] nlohmann::ordered_json json_of(const ClipRecord& clip);
[[nodiscard]] std::string encode_record(const SkeletalRecord& record,
                                        const nlohmann::ordered_json& settings);

/// Whether that file is such a manifest, of a format that this version knows.
[[nodiscard]] bool is_skeletal(const io::Path& path);
[[nodiscard]] SkeletalRecord read_record(const io::Path& path);

}  // namespace vatbake::bake
