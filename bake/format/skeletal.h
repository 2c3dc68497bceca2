// The manifest that `bones` writes beside its output. See docs/reference/format.md.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>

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
  Vec3 travel{0};          // m over the ground
  std::vector<Vec3> path;  // that travel in each frame, if it was extracted
  bool is_additive = false;
  std::string grid;                     // that this clip is a point of
  std::map<std::string, double> point;  // the parameters' values there
  std::optional<double> deep;           // m; more penetration than this is a failed solve
};

/// For a message: `tail_2 is 19 cm inside "body", in frame 12 of run`.
[[nodiscard]] std::string penetration_text(const ClipRecord& clip, const sim::SolveReport& report);

/// For a message: `first at tail_2 against "body", in frame 12 of run`.
[[nodiscard]] std::string cap_text(const ClipRecord& clip, const sim::SolveReport& report);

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
