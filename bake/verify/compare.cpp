#include "bake/verify/compare.h"

#include "bake/verify/load.h"
#include "bake/verify/skeletal.h"
#include "sim/core/assert.h"
#include "sim/core/error.h"
#include "sim/core/parallel.h"
#include "sim/geometry/point_tree.h"
#include "sim/scene/deform.h"

namespace vatbake::bake {
namespace {

// In metres. A bone's rotation is measured by how far it moves a point at this distance.
constexpr double bone_reach = 0.1;

struct Gap {
  double distance = 0;  // m
  std::string where;
};

/// Everything that must be equal before places can be compared.
std::string form_of(const Bake& bake) {
  std::string form =
      fmt::format("{}, {} triangles, {} frames at {:g} fps", counted_columns(bake.manifest),
                  bake.mesh.triangles.size(), bake.manifest.layout.frames, bake.manifest.fps);
  for (const ClipRange& clip : bake.manifest.clips)
    form += fmt::format(", {} {} {}", clip.name, clip.loops ? "looping" : "in", clip.frames);
  return form;
}

std::string form_of(const LoadedSkeletal& loaded) {
  std::string form = "skeletal clips";
  for (const ClipRecord& clip : loaded.record.clips)
    form += fmt::format(", {} in {:.4g} s", clip.name, clip.duration);
  return form;
}

/// Where a vertex is at rest, moved far off for each column so that only its own are near it.
std::vector<Vec3> places_by_column(const Bake& bake, double apart) {
  std::vector<Vec3> places;
  for (size_t i = 0; i < bake.mesh.positions.size(); ++i) {
    Vec3& place = places.emplace_back(bake.mesh.positions[i] + bake.manifest.origin);
    for_each_column(bake.manifest, bake.mesh, i, [&](size_t column, double weight) {
      place.x += apart * static_cast<double>(column) * weight;
    });
  }
  return places;
}

/// By the corners of triangles, which stay in order when a format welds or splits vertices. Only
/// compression changes their order, and then each is paired with the nearest.
std::vector<std::pair<size_t, size_t>> paired_vertices(const Bake& a, const Bake& b) {
  std::vector<std::pair<size_t, size_t>> pairs;
  if (a.manifest.is_compressed || b.manifest.is_compressed) {
    const double apart = 4 * longest_side(bounds_of(b.mesh.positions));
    const PointTree theirs(places_by_column(b, apart));
    for (const Vec3& place : places_by_column(a, apart))
      pairs.emplace_back(pairs.size(), theirs.nearest(place, 1)[0]);
    return pairs;
  }
  for (size_t i = 0; i < 3 * a.mesh.triangles.size(); ++i)
    pairs.emplace_back(a.mesh.triangles[i / 3].corners.at(i % 3),
                       b.mesh.triangles[i / 3].corners.at(i % 3));
  return pairs;
}

Gap widest_gap(const Bake& a, const Bake& b) {
  const std::vector<std::pair<size_t, size_t>> pairs = paired_vertices(a, b);
  std::vector<double> gaps(a.manifest.layout.frames);
  parallel_for(gaps.size(), 1, [&](size_t frame) {
    const Mesh ours = posed_mesh(a, static_cast<double>(frame));
    const Mesh theirs = posed_mesh(b, static_cast<double>(frame));
    for (const auto& [here, there] : pairs) {
      gaps[frame] = std::max(gaps[frame], (ours.positions[here] + a.manifest.origin -
                                           theirs.positions[there] - b.manifest.origin)
                                              .length());
    }
  });
  const auto worst = std::ranges::max_element(gaps);
  return {*worst, fmt::format("in frame {}", worst - gaps.begin())};
}

std::vector<Mat4> skeleton_at(const Model& model, const std::string& clip, double time) {
  return world_transforms(model, *std::ranges::find(model.clips, clip, &Clip::name), time);
}

Gap widest_gap(const LoadedSkeletal& a, const LoadedSkeletal& b) {
  // By name, as FBX adds a node at the top.
  const std::vector<std::string> names = node_names(b.model);
  std::vector<std::pair<size_t, size_t>> node_pairs;
  for (size_t i = 0; i < a.model.nodes.size(); ++i) {
    const auto [name, is_top] = std::pair(a.model.nodes[i].name, !a.model.nodes[i].parent);
    const auto same = i < names.size() && names[i] == name
                          ? names.begin() + static_cast<std::ptrdiff_t>(i)
                          : std::ranges::find(names, name);
    if (same == names.end() && !is_top)
      return {std::numeric_limits<double>::infinity(), fmt::format("as it lacks {}", name)};
    if (same != names.end()) node_pairs.emplace_back(i, same - names.begin());
  }
  Gap worst;
  for (const ClipRecord& clip : a.record.clips) {
    for (const double time : frame_times(clip.duration, clip.fps)) {
      const std::vector<Mat4> ours = skeleton_at(a.model, clip.name, time);
      const std::vector<Mat4> theirs = skeleton_at(b.model, clip.name, time);
      for (const auto& [i, k] : node_pairs) {
        const Transform here = factors_of(ours[i]);
        const Transform there = factors_of(theirs[k]);
        const double gap =
            (here.move - there.move).length() + bone_reach * angle_between(here.turn, there.turn);
        if (gap > worst.distance)
          worst = {gap,
                   fmt::format("at {}, {:.2f} s into {}", a.model.nodes[i].name, time, clip.name)};
      }
    }
  }
  return worst;
}

template <class Loaded>
Comparison compared(const Loaded& ours, const Loaded& theirs, double tolerance) {
  if (form_of(ours) != form_of(theirs))
    return {{"against", Status::fault,
             fmt::format("it has {}; the other has {}", form_of(ours), form_of(theirs))}};
  const auto [distance, where] = widest_gap(ours, theirs);
  const std::string figure = fmt::format("{:.3g} mm from the other at most", 1000 * distance);
  return {judged("against",
                 distance > tolerance ? fmt::format("{}, {}; the tolerance is {:g} mm", figure,
                                                    where, 1000 * tolerance)
                                      : "",
                 figure),
          distance};
}

LoadedSkeletal sound_skeletal(const io::Path& manifest) {
  LoadedSkeletal loaded = load_playable_skeletal(manifest);
  return loaded;
}

}  // namespace

Comparison compare_bakes(const io::Path& ours, const io::Path& theirs, double tolerance) {
  VATBAKE_ASSERT(tolerance >= 0);
  if (is_skeletal(ours) != is_skeletal(theirs))
    return {{"against", Status::fault, "only one of them is a readable bake of skeletal clips"}};
  if (is_skeletal(ours)) return compared(sound_skeletal(ours), sound_skeletal(theirs), tolerance);
  return compared(*load_sound_bake(ours).bake, *load_sound_bake(theirs).bake, tolerance);
}

io::Path counterpart_of(const io::Path& manifest, const io::Path& other) {
  const std::vector<io::Path> candidates = find_manifests(other);
  const auto same = std::ranges::find_if(
      candidates, [&](const io::Path& path) { return path.filename() == manifest.filename(); });
  if (same != candidates.end()) return *same;
  if (candidates.size() == 1) return candidates[0];
  throw Error(Fault::input, "{}: holds no {} to compare with. Name one manifest.", other.string(),
              manifest.filename().string());
}

}  // namespace vatbake::bake
