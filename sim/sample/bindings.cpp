#include "sim/sample/bindings.h"

#include <Imath/ImathMatrixAlgo.h>

#include <map>

#include "sim/core/assert.h"
#include "sim/core/parallel.h"
#include "sim/scene/body.h"
#include "sim/scene/deform.h"

namespace vatbake::sim {
namespace {

constexpr double scale_tolerance = 1e-5;   // scales closer than this share are the same
constexpr double least_rest_scale = 0.05;  // of an object's largest size; less loses precision
constexpr double rest_tolerance = 1e-7;    // a float's rounding, as a share or in radians

Mat3 linear_part(const Mat4& m) {
  return {m[0][0], m[0][1], m[0][2], m[1][0], m[1][1], m[1][2], m[2][0], m[2][1], m[2][2]};
}

/// The turn, and the symmetric stretch before it (the polar decomposition).
std::pair<Quat, Mat3> turn_and_stretch(const Mat4& matrix) {
  const Mat3 linear = linear_part(matrix);
  const Transform factors = factors_of(matrix);
  if ((factors.turn.toMatrix33() * factors.scale.y)
          .equalWithAbsError(linear, scale_tolerance * factors.scale.y))
    return {factors.turn, Mat3() * factors.scale.y};
  Mat3 left;
  Mat3 right;
  Vec3 values;
  Imath::jacobiSVD(linear, left, values, right, 1e-14, true);
  const Mat3 turn = left * right.transposed();
  return {Imath::extractQuat(Mat4(turn, Vec3(0))).normalized(), linear * turn.transposed()};
}

bool is_even(const Mat3& stretch) {
  return stretch == Mat3() * stretch[0][0];
}

Placement placement_of(const Mat4& change, const Vec3& pivot, const Quat& turn, double scale) {
  const Vec3 offset = pivot * change - pivot;
  if (std::abs(scale - 1) < scale_tolerance) scale = 1;
  const bool rests = offset.length() <= rest_tolerance * (pivot.length() + 1e-3) &&
                     turn.v.length() < rest_tolerance;
  return {rests ? Vec3(0) : offset, static_cast<float>(scale), rests ? Quat() : turn};
}

/// A piece at scale 0 has no defined rotation, so it takes that of a nearby frame where it has one.
void fill_hidden_turns(Motion& motion, size_t piece) {
  for (const bool backward : {true, false}) {
    for (size_t i = 1; i < motion.frames; ++i) {
      Placement& now = motion.at(piece, backward ? motion.frames - 1 - i : i);
      const Placement& other = motion.at(piece, backward ? motion.frames - i : i - 1);
      if (now.scale == 0 && (backward || other.scale != 0)) now.rotation = other.rotation;
    }
  }
}

size_t column_of(const Mesh& mesh, uint32_t vertex) {
  return static_cast<size_t>(mesh.joint_sets[0][vertex].x);
}

}  // namespace

std::vector<Mat4> resting_places(const Model& model, const Timeline& timeline) {
  VATBAKE_ASSERT(!timeline.moments.empty());
  const Moment& first = timeline.moments[0];
  std::vector<Mat4> resting = world_transforms(model, *first.clip, first.time);
  const auto scales = [](const Moment& moment) {
    return std::ranges::any_of(
        moment.clip->tracks, [](const Track& track) { return track.property == Property::scale; });
  };
  for (const ClipRange& range : timeline.clips) {
    if (!scales(timeline.moments[range.first])) continue;
    for (const Moment& moment : std::span(timeline.moments).subspan(range.first, range.frames)) {
      const std::vector<Mat4> world = world_transforms(model, *moment.clip, moment.time);
      for (size_t i = 0; i < world.size(); ++i) {
        if (std::abs(resting[i].determinant()) <
            std::pow(least_rest_scale, 3) * std::abs(world[i].determinant()))
          resting[i] = world[i];
      }
    }
  }
  for (Mat4& matrix : resting) {
    if (matrix.determinant() == 0) matrix = compose(matrix.translation());
  }
  return resting;
}

Mesh bind(const Model& model, std::span<const size_t> nodes, std::span<const Mat4> resting,
          std::vector<Binding>& bindings) {
  const std::vector<Mat4> rest_world = world_transforms(model);
  std::multimap<size_t, size_t> by_node;
  for (size_t i = 0; i < bindings.size(); ++i) by_node.emplace(bindings[i].node, i);
  const auto column_for = [&](const Binding& wanted) {
    const double tolerance = scale_tolerance * ((slant * wanted.to_node).length() +
                                                wanted.to_node.translation().length());
    for (auto [entry, end] = by_node.equal_range(wanted.node); entry != end; ++entry) {
      if (bindings[entry->second].to_node.equalWithAbsError(wanted.to_node, tolerance))
        return entry->second;
    }
    bindings.push_back(wanted);
    return by_node.emplace(wanted.node, bindings.size() - 1)->second;
  };
  Mesh merged;
  for (const size_t index : nodes) {
    const Node& node = model.nodes[index];
    Mesh mesh = model.meshes[node.mesh.value()];
    morph(mesh, node.morph_weights);
    const Skin skin = node.skin ? model.skins[*node.skin] : Skin{{index}, {Mat4()}};
    const Mat4 to_rest = node.skin ? bind_shape(skin, rest_world) : resting[index];
    const Mat4 from_rest = to_rest.gjInverse();
    auto influences = node.skin
                          ? influences_of(mesh)
                          : std::vector(mesh.positions.size(), std::vector<Influence>{{0, 1}});
    std::vector<std::optional<size_t>> columns(skin.joints.size());
    for (std::vector<Influence>& list : influences) {
      for (auto& [joint, weight] : list) {
        if (!columns[joint])
          columns[joint] = column_for({skin.joints[joint], from_rest * skin.inverse_binds[joint]});
        joint = *columns[joint];
      }
    }
    set_influences(mesh, std::move(influences));
    append(merged, transformed(std::move(mesh), to_rest));
  }
  return merged;
}

size_t keep_four_weights(Mesh& mesh) {
  if (mesh.weight_sets.size() < 2) return 0;
  size_t count = 0;
  for (const Vec4f& more : mesh.weight_sets[1]) count += more.x > 0 ? 1 : 0;
  mesh.weight_sets.resize(1);
  set_influences(mesh, influences_of(mesh));
  return count;
}

bool is_rigid(const Mesh& mesh) {
  return std::ranges::all_of(mesh.triangles, [&](const Triangle& triangle) {
    return std::ranges::all_of(triangle.corners, [&](uint32_t corner) {
      return mesh.weight_sets[0][corner].x > 1 - scale_tolerance &&
             column_of(mesh, corner) == column_of(mesh, triangle.corners[0]);
    });
  });
}

std::vector<Vec3> mass_pivots(const Mesh& mesh, size_t columns) {
  std::vector<std::vector<Triangle>> triangles(columns);
  for (const Triangle& triangle : mesh.triangles)
    triangles[column_of(mesh, triangle.corners[0])].push_back(triangle);
  std::vector<Vec3> pivots;
  for (std::vector<Triangle>& own : triangles) {
    const Mesh piece = with_triangles(mesh, std::move(own));
    const Box3 box = piece.positions.empty() ? Box3(Vec3(0)) : bounds_of(piece.positions);
    const Vec3 center = mass_properties(piece, box.center()).center;
    pivots.push_back(is_finite(center) && box.intersects(center) ? center : box.center());
  }
  return pivots;
}

std::vector<Vec3> joint_pivots(std::span<const Binding> bindings) {
  std::vector<Vec3> pivots;
  for (const Binding& binding : bindings)
    pivots.push_back(binding.to_node.gjInverse().translation());
  return pivots;
}

Motion follow(const Model& model, std::span<const Binding> bindings, std::vector<Vec3> pivots,
              const Timeline& timeline) {
  VATBAKE_ASSERT(pivots.size() == bindings.size());
  const size_t frames = timeline.moments.size();
  Motion motion{timeline.fps,
                frames,
                std::move(pivots),
                std::vector<Placement>(frames * bindings.size()),
                {},
                timeline.clips};
  std::vector<std::vector<Imath::M33f>> stretches(frames);  // only of frames that need them
  parallel_for(frames, 1, [&](size_t frame) {
    const Moment& moment = timeline.moments[frame];
    const std::vector<Mat4> world = world_transforms(model, *moment.clip, moment.time);
    for (size_t i = 0; i < bindings.size(); ++i) {
      const Mat4 change = bindings[i].to_node * world[bindings[i].node];
      const auto [turn, stretch] = turn_and_stretch(change);
      motion.at(i, frame) =
          placement_of(change, motion.pivots[i], turn, is_even(stretch) ? stretch[0][0] : 1);
      if (is_even(stretch)) continue;
      stretches[frame].resize(bindings.size());
      stretches[frame][i] = Imath::M33f(stretch);
    }
  });
  for (size_t i = 0; i < bindings.size(); ++i) fill_hidden_turns(motion, i);
  if (std::ranges::all_of(stretches, [](const auto& row) { return row.empty(); })) return motion;
  for (std::vector<Imath::M33f>& row : stretches) {
    row.resize(bindings.size());
    motion.stretches.insert(motion.stretches.end(), row.begin(), row.end());
  }
  return motion;
}

}  // namespace vatbake::sim
