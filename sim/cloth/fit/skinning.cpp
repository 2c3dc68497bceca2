// Smooth skinning decomposition with rigid bones (Le and Deng, 2012). With M a bone's motion in a
// frame, w its weight on a vertex at p, and y that vertex's simulated place, it lowers
//
//   Σ e |Σ w p M − y|²      with w ≥ 0, Σ w = 1, and at most four w for a vertex
//
// by fitting the weights and the motions in turn. The emphasis e grows where the error is large, as
// the worst vertex is the one that is seen. Each bone also keeps to its vertices' normals, which
// holds the shading right and stops a bone with few vertices from spinning.
#include "sim/cloth/fit/skinning.h"

#include <Imath/ImathMatrixAlgo.h>

#include <map>
#include <numeric>
#include <utility>

#include "sim/core/assert.h"
#include "sim/core/parallel.h"
#include "sim/geometry/point_tree.h"

namespace vatbake::sim {
namespace {

constexpr size_t most_fitted_vertices = 800;  // the others only get weights, at the end
constexpr size_t most_weighed_frames = 600;
constexpr size_t nearby_bones = 7;
constexpr size_t most_weights = 4;
constexpr int fit_rounds = 60;
constexpr double normal_lever = 0.1;  // of the distance between bones

using Gram = std::vector<std::vector<double>>;

/// Lowers wᵀ G w by moving weight between pairs of bones.
void trade_weights(const Gram& gram, std::span<const size_t> open, std::span<double> weights) {
  for (int sweep = 0; sweep < 12; ++sweep) {
    for (size_t pair = 0; pair < open.size() * open.size(); ++pair) {
      const size_t a = open[pair / open.size()];
      const size_t b = open[pair % open.size()];
      const double curve = gram[a][a] + gram[b][b] - 2 * gram[a][b];
      if (a >= b || curve <= 0 || weights[a] + weights[b] == 0) continue;
      double slope = 0;
      for (const size_t k : open) slope += (gram[a][k] - gram[b][k]) * weights[k];
      const double moved = std::clamp(-slope / curve, -weights[a], weights[b]);
      weights[a] += moved;
      weights[b] -= moved;
    }
  }
}

/// The best weights that sum to 1, with the weakest dropped one by one until four are left.
std::vector<double> sparse_weights(const Gram& gram) {
  std::vector<size_t> open(gram.size());
  std::iota(open.begin(), open.end(), 0);
  std::vector<double> weights(gram.size());
  weights[std::ranges::min(open, {}, [&](size_t k) { return gram[k][k]; })] = 1;
  const auto weight_of = [&](size_t k) { return weights[k]; };
  while (true) {
    trade_weights(gram, open, weights);
    std::erase_if(open, [&](size_t k) { return weights[k] == 0; });
    if (open.size() <= most_weights) return weights;
    const size_t weakest = std::ranges::min(open, {}, weight_of);
    std::erase(open, weakest);
    weights[std::ranges::max(open, {}, weight_of)] += std::exchange(weights[weakest], 0);
  }
}

Vec3 affine(const Vec3& p, const Mat4& m) {
  return {p.x * m[0][0] + p.y * m[1][0] + p.z * m[2][0] + m[3][0],
          p.x * m[0][1] + p.y * m[1][1] + p.z * m[2][1] + m[3][1],
          p.x * m[0][2] + p.y * m[1][2] + p.z * m[2][2] + m[3][2]};
}

class SkinFitter {
 public:
  SkinFitter(const SkinProblem& problem, size_t most_bones)
      : problem_(problem), given_(problem.frames[0].given.size()) {
    std::map<std::array<double, 3>, size_t> firsts;
    std::vector<Vec3> places;
    for (size_t i = 0; i < problem.rest.size(); ++i) {
      const Vec3& p = problem.rest[i];
      twins_.push_back(firsts.try_emplace({p.x, p.y, p.z}, i).first->second);
      if (twins_[i] != i || problem.is_pinned[i]) continue;
      free_.push_back(i);
      places.push_back(p);
    }
    for (const size_t i : spread_out(places, std::min(places.size(), most_fitted_vertices)))
      chosen_.push_back(free_[i]);
    skin_.weights = problem.given;
    place_bones(std::min(most_bones, (chosen_.size() + 1) / 2));
    for (const SkinFrame& frame : problem.frames)
      skin_.motions.emplace_back(frame.given).resize(given_ + skin_.pivots.size());
    emphases_.assign(problem.frames.size(), std::vector<double>(chosen_.size(), 1));
  }

  FittedSkin fit() && {
    if (chosen_.empty()) return std::move(skin_);
    const PointTree bones(skin_.pivots);
    fit_motions();
    for (int round = 0; round < fit_rounds; ++round) {
      parallel_for(chosen_.size(), 8, [&](size_t i) { fit_weights(chosen_[i], bones, i); });
      fit_motions();
      if (round >= fit_rounds / 4) emphasise_errors();
    }
    if (free_.size() > chosen_.size())
      parallel_for(free_.size(), 8, [&](size_t i) { fit_weights(free_[i], bones, std::nullopt); });
    for (size_t i = 0; i < twins_.size(); ++i) {
      if (!problem_.is_pinned[i]) skin_.weights[i] = skin_.weights[twins_[i]];
    }
    return std::move(skin_);
  }

 private:
  /// Spreads the bones evenly by Lloyd's method, and gives each vertex to its nearest.
  void place_bones(size_t count) {
    for (size_t i = 0; i < count; ++i) skin_.pivots.push_back(problem_.rest[chosen_[i]]);
    for (int round = 0; round < 12 && count > 0; ++round) {
      const PointTree tree(skin_.pivots);
      std::vector<std::pair<Vec3, double>> sums(count, {Vec3(0), 0});
      lever_squared_ = 0;
      for (const size_t vertex : chosen_) {
        const Vec3& place = problem_.rest[vertex];
        const uint32_t bone = tree.nearest(place, 1)[0];
        skin_.weights[vertex] = {{given_ + bone, 1}};
        sums[bone] = {sums[bone].first + place, sums[bone].second + 1};
        lever_squared_ += (place - skin_.pivots[bone]).length2();
      }
      for (size_t i = 0; i < count; ++i) {
        if (sums[i].second > 0) skin_.pivots[i] = sums[i].first / sums[i].second;
      }
    }
    // A square patch's side is √6 times its points' root mean square distance from its middle.
    lever_squared_ *= 6 * normal_lever * normal_lever / static_cast<double>(chosen_.size());
  }

  [[nodiscard]] Vec3 miss(size_t vertex, size_t frame) const {
    Vec3 left = problem_.frames[frame].places[vertex];
    for (const auto& [bone, weight] : skin_.weights[vertex])
      left -= affine(problem_.rest[vertex], skin_.motions[frame][bone]) * weight;
    return left;
  }

  /// `slot` is its place among the chosen vertices, if it is to be emphasised.
  void fit_weights(size_t vertex, const PointTree& tree, const std::optional<size_t>& slot) {
    std::vector<size_t> bones;
    for (const uint32_t bone : tree.nearest(problem_.rest[vertex], nearby_bones))
      bones.push_back(given_ + bone);
    for (size_t i = 0; i < std::min<size_t>(problem_.given[vertex].size(), 2); ++i)
      bones.push_back(problem_.given[vertex][i].joint);
    Gram gram(bones.size(), std::vector<double>(bones.size()));
    std::vector<Vec3> misses(bones.size());
    const size_t frames = problem_.frames.size();
    for (size_t frame = 0; frame < frames; frame += frames / most_weighed_frames + 1) {
      const double emphasis = slot ? emphases_[frame][*slot] : 1;
      for (size_t a = 0; a < bones.size(); ++a) {
        misses[a] = affine(problem_.rest[vertex], skin_.motions[frame][bones[a]]) -
                    problem_.frames[frame].places[vertex];
        for (size_t b = 0; b <= a; ++b)
          gram[b][a] = gram[a][b] += emphasis * misses[a].dot(misses[b]);
      }
    }
    const std::vector<double> weights = sparse_weights(gram);
    skin_.weights[vertex].clear();
    for (size_t k = 0; k < bones.size(); ++k) {
      if (weights[k] > 0) skin_.weights[vertex].push_back({bones[k], weights[k]});
    }
  }

  /// A chosen vertex's slot, and a bone's weight on it.
  using Member = std::pair<size_t, double>;

  /// The rigid motion that best makes up what the other bones leave of its vertices' places.
  [[nodiscard]] Mat4 best_motion(size_t frame, const Mat4& old, std::span<const Member> members,
                                 std::span<const Vec3> misses) const {
    double total = 0;
    Vec3 from(0);
    Vec3 to(0);
    Mat3 spread(0.0);
    const Vec3& origin = problem_.rest[chosen_[members[0].first]];
    for (const auto& [slot, weight] : members) {
      const size_t vertex = chosen_[slot];
      const double share = emphases_[frame][slot] * weight;
      const Vec3 arm = problem_.rest[vertex] - origin;
      const Vec3 wanted = misses[slot] + affine(problem_.rest[vertex], old) * weight;
      total += share * weight;
      from += arm * (share * weight);
      to += wanted * share;
      spread += Imath::outerProduct(arm * share, wanted) +
                Imath::outerProduct(Vec3(problem_.normals[vertex]) * (weight * lever_squared_),
                                    Vec3(problem_.frames[frame].normals[vertex]));
    }
    spread -= Imath::outerProduct(from / total, to);
    Mat3 left;
    Mat3 right;
    Vec3 sizes;
    Imath::jacobiSVD(spread, left, sizes, right, 1e-7, true);
    const Mat3 turn = left * right.transposed();
    return {turn, to / total - (origin + from / total) * turn};
  }

  void fit_motions() {
    std::vector<std::vector<Member>> members(given_ + skin_.pivots.size());
    for (size_t slot = 0; slot < chosen_.size(); ++slot) {
      for (const auto& [bone, weight] : skin_.weights[chosen_[slot]])
        members[bone].emplace_back(slot, weight);
    }
    parallel_for(problem_.frames.size(), 4, [&](size_t frame) {
      std::vector<Vec3> misses;
      for (const size_t vertex : chosen_) misses.push_back(miss(vertex, frame));
      for (size_t bone = given_; bone < members.size(); ++bone) {
        if (members[bone].empty()) continue;
        Mat4& motion = skin_.motions[frame][bone];
        const Mat4 better = best_motion(frame, motion, members[bone], misses);
        const Mat4 change = better - std::exchange(motion, better);
        for (const auto& [slot, weight] : members[bone])
          misses[slot] -= affine(problem_.rest[chosen_[slot]], change) * weight;
      }
    });
  }

  void emphasise_errors() {
    std::vector<std::vector<double>> squares(emphases_.size());
    parallel_for(squares.size(), 4, [&](size_t frame) {
      for (const size_t vertex : chosen_) squares[frame].push_back(miss(vertex, frame).length2());
    });
    double sum = 0;
    for (const std::vector<double>& row : squares)
      sum = std::accumulate(row.begin(), row.end(), sum);
    const double mean = sum / static_cast<double>(squares.size() * chosen_.size()) + 1e-30;
    for (size_t frame = 0; frame < squares.size(); ++frame) {
      for (size_t slot = 0; slot < chosen_.size(); ++slot) {
        const double ratio = squares[frame][slot] / mean;
        emphases_[frame][slot] = mix(emphases_[frame][slot], 1 + 0.1 * ratio * ratio, 0.1);
      }
    }
  }

  const SkinProblem& problem_;
  size_t given_;                               // bones
  std::vector<size_t> twins_;                  // for each vertex, the first at its place
  std::vector<size_t> free_;                   // those of them that are not pinned
  std::vector<size_t> chosen_;                 // those that the motions are fitted to
  std::vector<std::vector<double>> emphases_;  // by frame, and then by chosen vertex
  double lever_squared_ = 0;                   // m²
  FittedSkin skin_;
};

}  // namespace

FittedSkin fit_skin(const SkinProblem& problem, size_t most_bones) {
  VATBAKE_ASSERT(!problem.frames.empty() && most_bones > 0);
  return SkinFitter(problem, most_bones).fit();
}

}  // namespace vatbake::sim
