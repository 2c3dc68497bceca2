// The manifest that `bones` writes beside its output. See docs/reference/format.md.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>

#include "io/files/files.h"
#include "sim/pose/report.h"

namespace vatbake::bake {

struct NodeRecord {
  std::string name;
  sim::SolveReport report;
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

struct SkeletalRecord {
  std::map<std::string, std::string> files;  // by role: model, before
  std::map<std::string, std::string> hashes;
  std::vector<ClipRecord> clips;
  std::vector<sim::Guide> guides;
};

[[nodiscard]] nlohmann::ordered_json json_of(const ClipRecord& clip);
[[nodiscard]] std::string encode_record(const SkeletalRecord& record,
                                        const nlohmann::ordered_json& settings);

/// Whether that file is such a manifest, of a format that this version knows.
[[nodiscard]] bool is_skeletal(const io::Path& path);
[[nodiscard]] SkeletalRecord parse_record(std::string_view text, const io::Path& path);

}  // namespace vatbake::bake
