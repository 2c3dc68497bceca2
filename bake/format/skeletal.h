// The manifest that `bones` writes beside its output. See docs/reference/format.md.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "io/files/files.h"
#include "sim/cloth/report.h"
#include "sim/pose/report.h"
#include "sim/scene/model.h"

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
  std::vector<sim::ClothReport> cloth;  // of each clip, if `cloth` made it
};

[[nodiscard]] nlohmann::ordered_json json_of(const ClipRecord& clip);
[[nodiscard]] std::string encode_record(const SkeletalRecord& record,
                                        const nlohmann::ordered_json& settings);

/// The model's nodes with these clips and no meshes, for the file of what came in.
[[nodiscard]] Model bare_skeleton(const Model& model, std::vector<Clip> clips);

/// Those of a model, of the file of what came in, and of the manifest.
[[nodiscard]] std::array<io::Path, 3> skeletal_paths(const io::Path& output);

/// Those three files. This fills in the record's files and hashes.
[[nodiscard]] std::vector<io::OutputFile> skeletal_files(const io::Path& output, io::Bytes model,
                                                         io::Bytes before, SkeletalRecord record,
                                                         const nlohmann::ordered_json& settings);

/// Whether that file is such a manifest, of a format that this version knows.
[[nodiscard]] bool is_skeletal(const io::Path& path);
[[nodiscard]] SkeletalRecord parse_record(std::string_view text, const io::Path& path);

}  // namespace vatbake::bake
