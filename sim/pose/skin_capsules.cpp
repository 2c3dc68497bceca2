// Points are spread evenly over the skin, and each bone's points are fitted by themselves. With d a
// point's distance outside the nearest of the bone's capsules, the fit lowers
//
//   E = Σ w d²       where w = cover if d > 0, and 1 − cover if not
//
// It starts with one capsule along the points' longest principal axis. While E is too large, the
// points of the worst capsule are halved, and each half gets a capsule of its own.
#include "sim/pose/skin_capsules.h"

#include <Imath/ImathMatrixAlgo.h>

#include "sim/core/assert.h"
#include "sim/core/parallel.h"
#include "sim/geometry/distance.h"
#include "sim/geometry/sampling.h"
#include "sim/scene/deform.h"

namespace vatbake::sim {
namespace {

constexpr double skin_samples = 20'000;  // on the whole body
constexpr size_t fewest_samples = 12;    // for a capsule
constexpr size_t most_samples = 400;     // on one bone
constexpr int refinements = 24;
constexpr double worthwhile_gain = 0.8;  // a further capsule must bring the error below this share

using Points = std::vector<Vec3>;
using Capsules = std::vector<SkinCapsule>;

/// The bone with the most weight at a point of a triangle.
size_t owner_of(const Rig& rig, size_t index, const Triangle& triangle, const Vec3& shares) {
  const Node& node = rig.model->nodes[index];
  if (!node.skin) return rig.is_bone[index] ? index : node.parent.value_or(index);
  std::vector<Influence> sums;
  for (int corner = 0; corner < 3; ++corner) {
    for_each_influence(rig.model->meshes[*node.mesh], triangle.corners[static_cast<size_t>(corner)],
                       [&](size_t joint, double weight) {
                         const auto sum = std::ranges::find(sums, joint, &Influence::joint);
                         (sum == sums.end() ? sums.emplace_back(Influence{joint}) : *sum).weight +=
                             weight * shares[corner];
                       });
  }
  if (sums.empty()) return index;
  return rig.model->skins[*node.skin].joints[std::ranges::max(sums, {}, &Influence::weight).joint];
}

Points thinned(const Points& points) {
  const size_t count = std::min(points.size(), most_samples);
  Points kept;
  for (size_t i = 0; i < count; ++i) kept.push_back(points[i * points.size() / count]);
  return kept;
}

/// The box round some points along their principal axes.
struct PrincipalBox {
  Vec3 center;
  std::array<Vec3, 3> halves;  // from the centre to three faces, the longest first

  explicit PrincipalBox(std::span<const Vec3> points) {
    Vec3 mean(0);
    for (const Vec3& point : points) mean += point / static_cast<double>(points.size());
    Mat3 spread(0.0);
    for (const Vec3& point : points) spread += Imath::outerProduct(point - mean, point - mean);
    const Quat turn = principal_axes(spread);
    Box3 box;
    for (const Vec3& point : points) box.extendBy(rotate(~turn, point));
    center = rotate(turn, box.center());
    for (int axis = 0; axis < 3; ++axis)
      halves[static_cast<size_t>(axis)] = row_of(turn.toMatrix33(), axis) * (box.size()[axis] / 2);
    std::sort(halves.begin(), halves.end(),
              [](const Vec3& a, const Vec3& b) { return a.length2() > b.length2(); });
  }

  [[nodiscard]] SkinCapsule capsule() const {
    const double radius = (halves[1].length() + halves[2].length()) / 2;
    const Vec3 half = halves[0] - halves[0].normalized() * radius;
    return {0, center - half, center + half, radius};
  }
};

/// How a point lies to the nearest of some capsules.
struct Miss {
  size_t capsule = 0;
  double distance = std::numeric_limits<double>::infinity();  // m; negative inside
  double share = 0;                                           // of the way along its axis
  Vec3 out{0};

  Miss(const Capsules& capsules, const Vec3& point) {
    for (size_t i = 0; i < capsules.size(); ++i) {
      const auto& [bone, from, to, radius] = capsules[i];
      const double along = std::clamp(
          (point - from).dot(to - from) / std::max((to - from).length2(), 1e-30), 0.0, 1.0);
      const Vec3 away = point - mix(from, to, along);
      const double length = std::sqrt(away.length2());
      if (length - radius >= distance) continue;
      capsule = i;
      distance = length - radius;
      share = along;
      out = away / std::max(length, 1e-30);
    }
  }

  [[nodiscard]] double weight(double cover) const { return distance > 0 ? cover : 1 - cover; }
};

/// Each point pulls the surface that is nearest to it. No radius grows past `widest`, or a flat
/// patch would be fitted with a huge ball.
void refine(Capsules& capsules, const Points& points, double cover, double widest) {
  for (int round = 0; round < refinements; ++round) {
    Capsules pulls(capsules.size());
    std::vector<Vec2> weights(capsules.size(), Vec2(1e-9));  // of each end
    for (const Vec3& point : points) {
      const Miss miss(capsules, point);
      const Vec2 shares = Vec2(1 - miss.share, miss.share) * miss.weight(cover);
      weights[miss.capsule] += shares;
      pulls[miss.capsule].from += miss.out * (miss.distance * shares.x);
      pulls[miss.capsule].to += miss.out * (miss.distance * shares.y);
      pulls[miss.capsule].radius += miss.distance * (shares.x + shares.y);
    }
    for (size_t i = 0; i < capsules.size(); ++i) {
      SkinCapsule& capsule = capsules[i];
      capsule.from += pulls[i].from / weights[i].x;
      capsule.to += pulls[i].to / weights[i].y;
      capsule.radius = std::clamp(
          capsule.radius + 0.5 * pulls[i].radius / (weights[i].x + weights[i].y), 0.0, widest);
    }
  }
}

/// Each capsule's part of E.
std::vector<double> errors_of(const Capsules& capsules, const Points& points, double cover) {
  std::vector<double> errors(capsules.size());
  for (const Vec3& point : points) {
    const Miss miss(capsules, point);
    errors[miss.capsule] += miss.weight(cover) * miss.distance * miss.distance;
  }
  return errors;
}

/// In metres.
double rms_error(const Capsules& capsules, const Points& points, double cover) {
  double sum = 0;
  for (const double error : errors_of(capsules, points, cover)) sum += error;
  return std::sqrt(2 * sum / static_cast<double>(points.size()));
}

/// With the worst capsule replaced by two, from its points halved across one of their axes.
Capsules with_split(Capsules capsules, const Points& points, double cover, size_t axis) {
  const std::vector<double> errors = errors_of(capsules, points, cover);
  const auto worst = static_cast<size_t>(std::ranges::max_element(errors) - errors.begin());
  Points own;
  for (const Vec3& point : points) {
    if (Miss(capsules, point).capsule == worst) own.push_back(point);
  }
  const PrincipalBox box(own);
  std::array<Points, 2> sides;
  for (const Vec3& point : own)
    sides[(point - box.center).dot(box.halves[axis]) > 0 ? 1 : 0].push_back(point);
  if (std::min(sides[0].size(), sides[1].size()) < fewest_samples) return capsules;
  capsules[worst] = PrincipalBox(sides[0]).capsule();
  capsules.push_back(PrincipalBox(sides[1]).capsule());
  return capsules;
}

Capsules capsules_round(const Points& points, const SkinFit& fit, double rig_size) {
  const PrincipalBox box(points);
  const double widest = 1.2 * box.capsule().radius;
  Capsules best{box.capsule()};
  refine(best, points, fit.cover, widest);
  double least = rms_error(best, points, fit.cover);
  Capsules last = best;  // a split that gains little may still lead to one that gains much
  for (int count = 1; count < fit.most && least > fit.tolerance * rig_size; ++count) {
    std::array<Capsules, 2> tries;
    Vec2 errors;
    for (int axis = 0; axis < 2; ++axis) {
      Capsules& each = tries[static_cast<size_t>(axis)];
      each = with_split(last, points, fit.cover, static_cast<size_t>(axis));
      refine(each, points, fit.cover, widest);
      errors[axis] = rms_error(each, points, fit.cover);
    }
    last = tries[errors.y < errors.x ? 1 : 0];
    if (std::min(errors.x, errors.y) > worthwhile_gain * least) continue;
    least = std::min(errors.x, errors.y);
    best = last;
  }
  return best;
}

}  // namespace

std::vector<Points> skin_samples_of(const Rig& rig, std::span<const size_t> left_out) {
  const Model& model = *rig.model;
  const std::vector<Mat4> world = world_transforms(model);
  std::vector<Mesh> meshes(model.nodes.size());
  double area = 0;
  for (size_t i = 0; i < meshes.size(); ++i) {
    if (!model.nodes[i].mesh || std::ranges::count(left_out, i) > 0) continue;
    meshes[i] = deformed(model, i, world, {});
    for (const Triangle& triangle : meshes[i].triangles)
      area += area_vector(corners_of(meshes[i], triangle)).length();
  }
  std::vector<Points> points(meshes.size());
  const TrianglePoints unit{Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)};
  Random random(1);
  double owed = 0;  // samples
  for (size_t i = 0; i < meshes.size() && area > 0; ++i) {
    for (size_t k = 0; k < meshes[i].triangles.size(); ++k) {
      const Triangle& triangle = meshes[i].triangles[k];
      owed += area_vector(corners_of(meshes[i], triangle)).length() / area * skin_samples;
      for (; owed >= 1; --owed) {
        const Vec3 shares = random_point(random, unit);
        const size_t bone = owner_of(rig, i, triangle, shares);
        const Transform& at = rig.rest_world[bone];
        points[bone].push_back(
            rotate(~at.turn, blend(meshes[i].positions, triangle, shares) - at.move));
      }
    }
  }
  return points;
}

std::vector<SkinCapsule> fit_capsules(const Rig& rig, const SkinFit& fit) {
  VATBAKE_ASSERT(rig.model != nullptr && fit.most > 0 && fit.cover > 0 && fit.cover < 1);
  const std::vector<Points> points = skin_samples_of(rig, fit.left_out);
  std::vector<Capsules> by_bone(points.size());
  parallel_for(points.size(), 1, [&](size_t bone) {
    if (points[bone].size() >= fewest_samples)
      by_bone[bone] = capsules_round(thinned(points[bone]), fit, rig.size);
  });
  Capsules all;
  for (size_t bone = 0; bone < by_bone.size(); ++bone) {
    for (const SkinCapsule& capsule : by_bone[bone]) all.emplace_back(capsule).bone = bone;
  }
  return all;
}

}  // namespace vatbake::sim
