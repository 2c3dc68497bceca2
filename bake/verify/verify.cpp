#include "bake/verify/verify.h"

#include <fmt/core.h>

#include <algorithm>

#include "bake/format/costs.h"
#include "bake/verify/cloth.h"
#include "bake/verify/ending.h"
#include "bake/verify/load.h"
#include "bake/verify/skeletal.h"
#include "bake/verify/welding.h"
#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

constexpr double unit_tolerance = 1.5e-3;     // of a quaternion's length; rounding to half is 5e-4
constexpr double fastest_turn = 90 * degree;  // a frame; mixing is visibly uneven past this
constexpr double jump_ratio = 4;              // of a frame's move to its neighbours'
constexpr double visible_half_error = 0.01;   // of the median piece's diameter
constexpr double visible_error = 0.005;       // of the model's size
constexpr float last_exact_half_frame = 2048;

/// The first complaint that `test` has of any piece in any frame.
template <class Test>
std::string first_problem(const Bake& bake, Test test) {
  for (size_t frame = 0; frame < bake.manifest.layout.frames; ++frame) {
    for (size_t piece = 0; piece < bake.manifest.layout.pieces; ++piece) {
      if (const char* problem = test(piece, frame))
        return fmt::format("piece {} in frame {} {}", piece, frame, problem);
    }
  }
  return {};
}

std::string rotation_problem(const Bake& bake) {
  return first_problem(bake, [&](size_t piece, size_t frame) -> const char* {
    const Imath::Quatf q = stored_placement(bake, piece, frame).rotation;
    if (!(std::abs(q.length() - 1) <= unit_tolerance))
      return "has a quaternion that is not of unit length";
    const bool flips = frame > 0 && (q ^ stored_placement(bake, piece, frame - 1).rotation) < 0;
    return flips ? "has a quaternion of the opposite sign to the frame before" : nullptr;
  });
}

std::string rest_problem(const Bake& bake) {
  const auto last = static_cast<float>(bake.manifest.layout.frames - 1);
  return first_problem(bake, [&](size_t piece, size_t frame) -> const char* {
    const float rest = rest_frame_of(bake, piece);
    if (frame == 0) {
      const Vec4f pivot = Vec4f(Vec3f(pivot_of(bake, piece)));
      if (io::round_to_half(pivot) != pivot) return "has a pivot that a half float does not hold";
      if (rest < (bake.manifest.clips.empty() ? 0 : -1) || rest > last || rest != std::floor(rest))
        return "has a rest frame outside the clip";
    }
    const auto now = static_cast<float>(frame);
    const bool at_rest = is_at_rest(bake, piece, frame);
    if (now <= rest && !at_rest) return "is not exactly at rest, so cracks would show";
    return now == rest + 1 && rest < last_exact_half_frame && at_rest
               ? "is at rest after its stated last rest frame"
               : nullptr;
  });
}

std::string unused_problem(const Bake& bake) {
  const Layout& layout = bake.manifest.layout;
  for (size_t piece = layout.pieces; piece < layout.width * layout.rows; ++piece) {
    for (size_t frame = 0; frame < layout.frames; ++frame) {
      if (pivot_of(bake, piece) == Vec3(0) && stored_placement(bake, piece, frame) == Placement())
        continue;
      return fmt::format("unused texel {} of frame {} is not a piece at rest at the origin", piece,
                         frame);
    }
  }
  return {};
}

std::string lookup_problem(const Bake& bake) {
  const auto as_half = [](const Vec2f& uv) {
    return Vec2f(io::round_to_half(uv.x), io::round_to_half(uv.y));
  };
  const auto as_16_bits = [](const Vec2f& uv) {
    return Vec2f(std::round(uv.x * 65535), std::round(uv.y * 65535)) / 65535;
  };
  const auto flipped = [](const Vec2f& uv) { return Vec2f(uv.x, 1 - uv.y); };
  for (const Vec2f& uv : bake.mesh.uv_sets[bake.manifest.lookup_uv]) {
    for (const Vec2f& stored : {flipped(uv), as_half(uv), as_half(flipped(uv)),
                                flipped(as_half(uv)), as_16_bits(uv), as_16_bits(flipped(uv))}) {
      if (piece_of(stored) == piece_of(uv)) continue;
      return fmt::format("({}, {}) names another piece once an engine has rounded or flipped it",
                         uv.x, uv.y);
    }
  }
  return {};
}

Check check_bounds(const Bake& bake) {
  const Box3& stated = bake.manifest.bounds;
  const Box3 played = played_bounds(bake, false);
  const double rounding = 1e-6 * std::max(played.min.length(), played.max.length());
  double outside = 0;
  for (int axis = 0; axis < 3; ++axis)
    outside = std::max(
        {outside, stated.min[axis] - played.min[axis], played.max[axis] - stated.max[axis]});
  const Vec3 size = stated.size();
  return judged(
      "bounds",
      outside > rounding
          ? fmt::format("a vertex gets {:.3g} m outside them, and would be culled", outside)
          : "",
      fmt::format("{:.3g} x {:.3g} x {:.3g} m holds every vertex", size.x, size.y, size.z));
}

Check check_half(const Bake& bake, double error, std::span<const Outline> outlines) {
  std::vector<double> diameters;
  for (const Outline& outline : outlines) diameters.push_back(2 * outline.radius);
  if (bake.manifest.mode != Mode::rigid)
    diameters = {longest_side(bounds_of(bake.mesh.positions)) / 10};
  const std::string figure =
      fmt::format("{:.3g} mm at worst if an engine halves the textures", error * 1000);
  return warned(
      "half",
      error > visible_half_error * median(diameters) ? figure + "; import them as 32-bit" : "",
      figure);
}

/// The exact motion is not in the files, so this is the figure that the bake measured.
Check check_error(const Bake& bake, double error) {
  const double share = error / longest_side(bounds_of(bake.mesh.positions));
  const std::string figure =
      fmt::format("{:.3g} mm at worst, {:.2g}% of the model's size", error * 1000, share * 100);
  return warned("error", share > visible_error ? figure + "; use --precision half or float" : "",
                figure);
}

Check check_lods(const Bake& bake) {
  std::string problem;
  std::string counts = std::to_string(bake.mesh.triangles.size());
  double nearer = 0;
  for (const Lod& lod : bake.lods) {
    if (!(lod.distance > nearer)) problem = "each must take over further away than the one before";
    nearer = lod.distance;
    counts += fmt::format(", {} past {:.3g} m", lod.mesh.triangles.size(), lod.distance);
  }
  return judged("lods", problem, "triangles: " + counts);
}

Check check_budget(const LoadedBake& loaded) {
  Budget costs = costs_of(*loaded.bake);
  costs.file_bytes = loaded.file_bytes;
  return judged("budget", overspending(loaded.bake->manifest.budget, costs), "within every limit");
}

bool starts_clip(const Bake& bake, size_t frame) {
  return frame == 0 || std::ranges::count(bake.manifest.clips, frame, &ClipRange::first) > 0;
}

/// A fall or an impact changes speed once. A jump is a single frame far faster than both beside it.
std::string jump_problem(const Bake& bake, std::span<const Outline> outlines) {
  const size_t frames = bake.manifest.layout.frames;
  const auto move_into = [&](size_t piece, size_t frame) -> double {
    if (frame >= frames || starts_clip(bake, frame)) return 0;
    return (stored_placement(bake, piece, frame).offset -
            stored_placement(bake, piece, frame - 1).offset)
        .length();
  };
  return first_problem(bake, [&](size_t piece, size_t frame) {
    const double move = move_into(piece, frame);
    const bool jumps =
        move > outlines[piece].radius &&
        move > jump_ratio * std::max(move_into(piece, frame - 1), move_into(piece, frame + 1));
    return jumps ? "jumps; raise --fps if that is real motion" : nullptr;
  });
}

std::string turn_problem(const Bake& bake) {
  return first_problem(bake, [&](size_t piece, size_t frame) {
    const Imath::Quatf before =
        stored_placement(bake, piece, starts_clip(bake, frame) ? frame : frame - 1).rotation;
    const bool too_fast = std::abs(before ^ stored_placement(bake, piece, frame).rotation) <
                          std::cos(fastest_turn / 2);
    return too_fast ? "turns too fast to interpolate; raise --fps, or in a collapse lower "
                      "physics.max_spin"
                    : nullptr;
  });
}

}  // namespace

Verdict verify(const io::Path& manifest_path) {
  if (is_skeletal(manifest_path)) return load_skeletal(manifest_path).verdict;
  LoadedBake loaded = load_bake(manifest_path);
  Verdict& verdict = loaded.verdict;
  if (!loaded.bake) return verdict;
  const Bake& bake = *loaded.bake;
  const std::vector<Outline> outlines = outlines_of(bake);
  std::vector<Check>& checks = verdict.checks;
  verdict.half_error = half_error(bake, outlines);
  if (!loaded.is_converted) {
    const std::string rest = rest_problem(bake);
    if (bake.manifest.mode != Mode::bone)
      checks.push_back(
          judged("lookup", lookup_problem(bake), "survives half and 16-bit UVs, and flipped v"));
    checks.push_back(
        judged("rotation", rotation_problem(bake), "unit quaternions that keep their sign"));
    checks.push_back(judged("rest", rest.empty() ? unused_problem(bake) : rest,
                            "exact until each piece is freed"));
  }
  checks.push_back(check_bounds(bake));
  if (bake.manifest.precision != Precision::byte)
    checks.push_back(check_half(bake, *verdict.half_error, outlines));
  if (bake.manifest.error) checks.push_back(check_error(bake, *bake.manifest.error));
  if (!bake.lods.empty()) checks.push_back(check_lods(bake));
  if (const auto welding = check_welding(bake.manifest, manifest_path.parent_path()))
    checks.push_back(*welding);
  if (bake.manifest.budget != Budget()) checks.push_back(check_budget(loaded));
  if (!bake.manifest.cloth.empty()) checks.push_back(check_cloth(bake.manifest.cloth));
  if (bake.manifest.mode == Mode::vertex) return verdict;
  checks.push_back(warned("jumps", jump_problem(bake, outlines), "none"));
  checks.push_back(warned("turns", turn_problem(bake), "slow enough to interpolate"));
  const sim::Backdrop& backdrop = bake.manifest.backdrop;
  if (backdrop.ground_level && backdrop.gravity != 0) checks.push_back(check_support(bake));
  if (bake.manifest.files.contains("rubble")) checks.push_back(check_rubble(bake));
  return verdict;
}

}  // namespace vatbake::bake
