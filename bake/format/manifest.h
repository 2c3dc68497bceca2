// NAME.vat.json. See docs/reference/format.md.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "bake/format/budget.h"
#include "bake/format/layout.h"
#include "sim/cloth/report.h"
#include "sim/fields/backdrop.h"
#include "sim/scene/motion.h"

namespace vatbake::bake {

inline constexpr std::string_view manifest_suffix = ".vat.json";
inline constexpr std::string_view sidefx_suffix = "_data.json";

[[nodiscard]] std::string_view version();

/// A place on a piece, at rest, for the game to attach things to.
struct Socket {
  std::string name;
  size_t piece = 0;
  Vec3 position{0};
  Quat rotation;
};

inline constexpr size_t most_lods = 8;  // with the main mesh; Unreal takes no more

/// A LOD, as a manifest lists it.
struct LodEntry {
  std::string role;  // in `files`
  size_t triangles = 0;
  double distance = 0;             // m
  std::vector<size_t> primitives;  // of the main mesh, whose material each of its own has
};

struct Manifest {
  Layout layout;
  size_t stated_height = 0;  // as read, for `verify`; writing derives it from the layout
  double fps = 30;
  size_t lookup_uv = 1;
  std::optional<Precision> precision;
  Box3 bounds;
  Vec3 origin{0};
  std::map<std::string, std::string> files;       // by role: mesh, position, rotation, pieces
  std::map<std::string, std::string> hashes;      // by role; other writers may leave them out
  std::map<std::string, std::string> kit_hashes;  // by path from the manifest's folder
  std::vector<std::string> piece_names;
  sim::Backdrop backdrop;
  Mode mode = Mode::rigid;
  std::vector<ClipRange> clips;  // none for a collapse, which is one clip that does not loop
  std::vector<Socket> sockets;
  Budget budget;
  std::vector<LodEntry> lods;
  bool is_compressed = false;
  std::optional<double> error;          // m: the furthest that bytes and compression move a vertex
  std::vector<sim::ClothReport> cloth;  // of each clip, if `cloth` made it
};

/// For a message: `40 pieces`, `24 bones`.
[[nodiscard]] std::string counted_columns(const Manifest& manifest);

/// At least one.
[[nodiscard]] std::vector<ClipRange> clips_of(const Manifest& manifest);

/// A clip's `travel` and `speed`, and its `path` if it has one.
[[nodiscard]] nlohmann::ordered_json travel_json(const Vec3& travel, double duration,
                                                 std::span<const Vec3> path);

[[nodiscard]] std::string encode_manifest(const Manifest& manifest,
                                          const nlohmann::ordered_json& settings);

/// Refuses a later format, an unknown mode or requirement, and file names that leave the folder.
[[nodiscard]] Manifest read_manifest(const io::Path& path);

/// Whether the name ends as that of a model that vatbake writes.
[[nodiscard]] inline bool is_output_model(const io::Path& path) {
  const std::string extension = io::extension_of(path);
  return extension == ".glb" || extension == ".fbx" || extension == ".vrm";
}

/// The path of the manifest beside a model that `bones` wrote.
[[nodiscard]] inline io::Path manifest_beside(io::Path model) {
  return model += manifest_suffix;
}

/// `path` itself, or every manifest and SideFX data file in it if it is a folder, or else every
/// manifest below it. There is at least one.
[[nodiscard]] std::vector<io::Path> find_manifests(const io::Path& path);

/// The JSON that every file and report is written as. Bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string json_text(const nlohmann::ordered_json& json);

[[nodiscard]] nlohmann::ordered_json json_of(const Vec3& v);
[[nodiscard]] nlohmann::ordered_json json_of(const Box3& box);

}  // namespace vatbake::bake
