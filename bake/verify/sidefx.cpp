#include "bake/verify/sidefx.h"

#include <nlohmann/json.hpp>

#include "bake/export/sidefx/writer.h"
#include "bake/format/pack.h"
#include "io/files/json.h"
#include "io/model/reader.h"
#include "io/os/crash.h"
#include "sim/core/assert.h"
#include "sim/core/limits.h"
#include "sim/core/names.h"

namespace vatbake::bake::sidefx {
namespace {

// In turns. Near a third of a turn, a half float's rounding grows tenfold in the dropped component.
constexpr double float_tolerance = 1e-4;
constexpr double half_tolerance = 1e-3;
constexpr double unmarked_turn = 3.3e-4;  // the alpha is 0 below this
constexpr double still = 1e-6;            // m; Houdini's held pieces waver by a float's last bit

struct Data {
  Target target = Target::right_handed;
  double fps = 30;
  size_t frames = 0;  // stock files do not say
};

struct VatFiles {
  Data data;
  Mesh mesh;
  Palette palette;
  StoredTexture position;
  StoredTexture rotation;
  bool is_houdinis = false;
};

Data read_data(const io::Path& path) {
  const io::Bytes text = io::read_file(path);
  return blaming(path.string(), [&]() -> Data {
    try {
      const nlohmann::json json = io::parse_json(text, "VAT data file").at(0);
      if (json.value("VAT Type", "Rigidbody") != "Rigidbody" ||
          json.value("Two Position Textures", 0) != 0 || json.value("Use HDR Textures", 1) == 0) {
        throw Error(Fault::input,
                    "is not a rigid-body set with one HDR position texture, the only kind that "
                    "vatbake reads. Export it as one.");
      }
      const std::string axes = json.at("Axis System");
      const auto target =
          std::ranges::find_if(axis_systems, [&](auto known) { return axes.starts_with(known); }) -
          axis_systems.begin();
      const double fps = json.at("Houdini FPS");
      if (target == std::ssize(axis_systems) || !(fps > 0))
        throw Error(Fault::input, "has an unknown Axis System or no frame rate. Export it again.");
      return {static_cast<Target>(target), fps, json.value("Frame Count", size_t{0})};
    } catch (const nlohmann::json::exception& error) {
      throw Error(Fault::input, "is not a VAT 3.0 data file ({}). Export it again.",
                  io::reason_of(error));
    }
  });
}

io::Path find_file(const io::Path& folder, const char* usual, std::span<const std::string> names) {
  std::error_code ignored;
  for (const io::Path& place : {folder, folder / ".." / usual}) {
    for (const std::string& name : names) {
      if (std::filesystem::exists(place / name, ignored)) return (place / name).lexically_normal();
    }
  }
  return (folder / ".." / usual / names[0]).lexically_normal();
}

void read_files(VatFiles& vat, std::span<const io::Path> paths) {
  Notes unused;
  const bool says_centimetres = io::extension_of(paths[0]) == ".fbx";
  const bool is_unreal = vat.data.target == Target::unreal;
  const double scale = (says_centimetres ? 100 : 1) / (is_unreal ? 100.0 : 1.0);
  Model model = io::decode_model(io::read_file(paths[0]), paths[0], {.scale = scale}, unused).model;
  for (Part& part : parts_of(model)) append(vat.mesh, std::move(part.mesh));
  vat.palette = std::move(model.palette);
  const auto read_texture = [](const io::Path& path) {
    const io::Bytes bytes = io::read_file(path);
    const io::CrashBlame blame(path);
    return blaming(path.string(), [&] { return decode_texture(bytes); });
  };
  vat.position = read_texture(paths[1]);
  vat.rotation = read_texture(paths[2]);
}

void check_hashes(const std::map<std::string, std::string>& hashes, LoadedBake& loaded) {
  std::vector<std::string> changed;
  for (const io::Path& path : loaded.files) {
    const auto stated = std::ranges::find_if(hashes, [&](const auto& entry) {
      return io::Path(entry.first).filename() == path.filename();
    });
    if (stated == hashes.end() || stated->second != io::hash_of(io::read_file(path)))
      changed.push_back(path.filename().string());
  }
  loaded.verdict.checks.push_back(hash_check(changed, loaded.files.size()));
}

/// The layout without its number of pieces. Its width is 0 if the textures do not fit the flags.
Layout layout_of(const VatFiles& vat, const Flags& flags) {
  const io::Texture& texture = vat.position.texture;
  const auto used = [](size_t size, double share) {
    return static_cast<size_t>(std::lround(static_cast<double>(size) * share));
  };
  const size_t height = used(texture.height, flags.used.y);
  const size_t frames = height / std::max<size_t>(flags.rows, 1);
  const bool fits = flags.is_hdr && frames > 0 && frames * flags.rows == height &&
                    (vat.data.frames == 0 || vat.data.frames == frames) &&
                    texture.width == vat.rotation.texture.width &&
                    texture.height == vat.rotation.texture.height;
  return {0, frames, fits ? used(texture.width, flags.used.x) : 0, flags.rows};
}

/// Nothing if a triangle's corners are not all in one piece.
std::optional<std::vector<Part>> pieces_of(const VatFiles& vat, const Layout& layout,
                                           std::vector<Vec3>& pivots) {
  const Mesh& mesh = vat.mesh;
  if (mesh.uv_sets.size() < 4) return std::nullopt;
  const auto piece_at = [&](uint32_t vertex) {
    const Vec2f& uv = mesh.uv_sets[1][vertex];
    return std::floor(uv.x * static_cast<double>(layout.width)) +
           std::floor(uv.y * static_cast<double>(layout.rows * layout.frames)) *
               static_cast<double>(layout.width);
  };
  std::vector<std::vector<Triangle>> triangles;
  for (const Triangle& triangle : mesh.triangles) {
    const auto [a, b, c] = triangle.corners;
    if (mesh.uv_sets[1][a] == Vec2f(0, 1)) continue;  // it pins the bounds
    const double index = piece_at(a);
    if (index != piece_at(b) || index != piece_at(c) || index < 0 ||
        index >=
            static_cast<double>(std::min<size_t>(layout.width * layout.rows, piece_limit.most)))
      return std::nullopt;
    const auto piece = static_cast<size_t>(index);
    triangles.resize(std::max(triangles.size(), piece + 1));
    pivots.resize(triangles.size(), Vec3(0));
    triangles[piece].push_back(triangle);
    pivots[piece] = {mesh.uv_sets[2][a].x, mesh.uv_sets[3][a].x, mesh.uv_sets[3][a].y};
  }
  std::vector<Part> pieces;
  for (std::vector<Triangle>& own : triangles)
    pieces.push_back(
        {fmt::format("piece_{}", pieces.size()), with_triangles(mesh, std::move(own))});
  return pieces.empty() ? std::nullopt : std::optional(std::move(pieces));
}

Texels texels_at(const VatFiles& vat, const Layout& layout, size_t piece, size_t frame) {
  const Texel at = layout.texel(piece, frame);
  return {vat.position.texture.at(at.x, at.y), vat.rotation.texture.at(at.x, at.y)};
}

void read_motion(const VatFiles& vat, const Layout& layout, double max_scale, Motion& motion) {
  for (size_t frame = 0; frame < layout.frames; ++frame) {
    for (size_t piece = 0; piece < layout.pieces; ++piece) {
      const Pose pose = decode_pose(texels_at(vat, layout, piece, frame), vat.data.target);
      const Vec3 offset = pose.pivot - motion.pivots[piece];
      const bool rests = offset.length() < still && pose.rotation.v.length() < still &&
                         pose.scale * max_scale == 1;
      motion.placements.push_back(
          rests ? Placement()
                : Placement{offset, static_cast<float>(pose.scale * max_scale), pose.rotation});
    }
  }
}

/// The alpha repeats what the other channels say, so it catches a wrong axis or component.
Check check_alpha(const VatFiles& vat, const Layout& layout) {
  double worst = 0;
  for (size_t frame = 0; frame + 1 < layout.frames; ++frame) {
    for (size_t piece = 0; piece < layout.pieces; ++piece) {
      const Texels now = texels_at(vat, layout, piece, frame);
      const Quat a = decode_pose(now, vat.data.target).rotation;
      const Quat b =
          decode_pose(texels_at(vat, layout, piece, frame + 1), vat.data.target).rotation;
      const double turns = std::copysign(angle_between(a, b) / (2 * pi), a ^ b);
      worst = std::max(
          worst, std::abs(turns - now.rotation.w) - (now.rotation.w == 0 ? unmarked_turn : 0));
    }
  }
  const double tolerance =
      vat.rotation.precision == Precision::half ? half_tolerance : float_tolerance;
  const std::string figure =
      fmt::format("the decoded turns are within {:.2g} of the alpha's", worst);
  return judged("alpha", worst > tolerance ? figure + ", which is too far" : "", figure);
}

/// In Houdini's files each piece starts at its pivot, unless the mesh holds its pivots encoded.
bool has_plain_pivots(const Motion& motion, double size) {
  const auto is_near = [&](const Placement& start) { return start.offset.length() < size / 100; };
  return std::ranges::all_of(std::span(motion.placements).first(motion.pivots.size()), is_near);
}

bool has_only_numbers(const StoredTexture& file) {
  const auto& texels = file.texture.texels;
  return std::all_of(texels.begin(), texels.end(), [](const Vec4f& v) { return is_finite(v); });
}

std::optional<Bake> convert(VatFiles vat, std::vector<Check>& checks) {
  const auto passes = [&](const char* name, bool sound, const char* problem, std::string detail) {
    checks.push_back(judged(name, sound ? "" : problem, std::move(detail)));
    return sound;
  };
  const Box3 bounds = bounds_of(vat.mesh.positions);
  const Flags flags = flags_of(bounds);
  Layout layout = layout_of(vat, flags);
  if (!passes(
          "sizes", layout.width > 0,
          "the textures do not fit each other, the frame count or the flags in the mesh's bounds",
          fmt::format("{} x {} texels", layout.width, layout.rows * layout.frames)) ||
      !passes("finite", has_only_numbers(vat.position) && has_only_numbers(vat.rotation),
              "a texture has a value that is not a number", "every value is a number"))
    return std::nullopt;
  Motion motion{vat.data.fps, layout.frames};
  std::optional<std::vector<Part>> pieces = pieces_of(vat, layout, motion.pivots);
  if (!passes("mesh", pieces.has_value(),
              "UV sets 1 to 3 do not give each triangle one piece and its pivot",
              "each triangle belongs to one piece"))
    return std::nullopt;
  layout.pieces = pieces->size();
  checks.push_back(check_alpha(vat, layout));
  read_motion(vat, layout, flags.max_scale, motion);
  if (vat.is_houdinis &&
      !passes(
          "pivots", has_plain_pivots(motion, longest_side(bounds)),
          "the pieces do not start at their pivots; export with Pivot Accuracy at High or Maximum",
          "each piece starts at its pivot"))
    return std::nullopt;
  Bake bake = pack(std::move(*pieces), std::move(vat.palette), motion, {}, {});
  bake.manifest.bounds = {bounds.min - bake.manifest.origin, bounds.max - bake.manifest.origin};
  return bake;
}

}  // namespace

LoadedBake load(const io::Path& data_path) {
  VATBAKE_ASSERT(data_path.string().ends_with(sidefx_suffix));
  VatFiles vat{read_data(data_path)};
  const io::Path folder = data_path.parent_path();
  std::string name = data_path.filename().string();
  name.resize(name.size() - sidefx_suffix.size());
  const std::string_view extension = encoding_of(Precision::full).extension;
  LoadedBake loaded{
      .files = {find_file(folder, "geo", {{name + "_mesh.fbx", name + "_mesh.glb"}}),
                find_file(folder, "tex", {{fmt::format("{}_pos{}", name, extension)}}),
                find_file(folder, "tex", {{fmt::format("{}_rot{}", name, extension)}}), data_path},
      .is_converted = true};
  try {
    read_files(vat, loaded.files);
    const std::map<std::string, std::string> hashes = read_hashes(folder / "..", name);
    vat.is_houdinis = hashes.empty();
    if (!vat.is_houdinis) check_hashes(hashes, loaded);
    loaded.bake = convert(std::move(vat), loaded.verdict.checks);
  } catch (const Error& error) {
    loaded.verdict.checks.push_back({"files", Status::fault, error.what()});
  }
  if (loaded.bake) loaded.verdict.manifest = loaded.bake->manifest;
  return loaded;
}

}  // namespace vatbake::bake::sidefx
