// A hinge is an edge between two faces. Its curvature vector c = Σ k x, over its four points, is
// about as long as its angle (Bergou and others, 2006). A face of area A averages its three hinges
// into a shape operator (Grinspun and others, 2006), and so has the energy
//
//   ½ B A Σij ai aj (ti · tj)² ci · cj  =  ½ cᵀ Q c
//
// where B is the stiffness, t an edge's direction, and a its length over the area of its two faces.
// Unlike a spring on each hinge, that gives a plate's true stiffness however the edges run. A
// border takes whichever angle costs least. The force is explicit, as bending is far softer than
// stretch.
#include "sim/cloth/solver/bending.h"

#include "sim/cloth/solver/batches.h"
#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

constexpr uint32_t no_hinge = UINT32_MAX;
constexpr double most_phase =
    1.9;  // (frequency · step)²; with the damping, 2 is the most that is stable
constexpr float lead = 0.5F;  // steps by which the force looks ahead, which damps it
constexpr size_t run_length = 8192;

template <class Work>
void in_runs(size_t count, Work work) {
  const size_t runs = count / run_length + 1;
  parallel_for(runs, 1, [&](size_t run) {
    for (size_t i = count * run / runs, end = count * (run + 1) / runs; i < end; ++i) work(i);
  });
}

bool is_held(const ClothSheet& sheet, const Face& face) {
  return sheet.is_pinned[face[0]] && sheet.is_pinned[face[1]] && sheet.is_pinned[face[2]];
}

/// (ti · tj)² for a face's edges, with those that are no hinge left free to turn.
Mat3 edge_overlaps(const TrianglePoints& corners, const std::array<uint32_t, 3>& hinges) {
  Mat3 overlaps;
  const auto along = [&](size_t i) { return (corners[(i + 1) % 3] - corners[i]).normalized(); };
  for (size_t i = 0; i < 9; ++i) {
    const double cosine = along(i / 3).dot(along(i % 3));
    overlaps.x[i / 3][i % 3] = cosine * cosine;
  }
  for (size_t k = 0; k < 3; ++k) {
    const Mat3 whole = overlaps;
    for (size_t i = 0; i < 9 && hinges[k] == no_hinge && whole.x[k][k] > 1e-9; ++i)
      overlaps.x[i / 3][i % 3] -= whole.x[i / 3][k] * whole.x[k][i % 3] / whole.x[k][k];
  }
  return overlaps;
}

}  // namespace

Bending::Bending(const ClothSheet& sheet, std::span<const float> inverse_masses, double stiffness,
                 double tick, int most_steps)
    : face_hinges_(sheet.faces.size(), {no_hinge, no_hinge, no_hinge}),
      ahead_(sheet.points.size()) {
  for (const SharedEdge edge : SheetEdges(sheet.faces)) {
    if (edge.size() == 2 && stiffness > 0) add_hinge(sheet, edge);
  }
  curvatures_.resize(hinges_.size());
  moments_.resize(hinges_.size());
  add_levers(inverse_masses);
  std::vector<double> shares(sheet.faces.size(), 1);
  couple(sheet, stiffness, shares);

  // The step suits nine points in ten. Slivers are softened, so that they do not slow all the rest.
  const std::vector<double> squares = squared_frequencies();
  std::vector<double> sorted = squares;
  std::ranges::sort(sorted);
  const double wanted = tick * std::sqrt(sorted[sorted.size() * 9 / 10] / most_phase);
  steps_ = static_cast<int>(std::min<double>(std::floor(wanted) + 1, most_steps));
  const double step = tick / steps_;
  step_seconds_ = static_cast<float>(step);
  for (size_t face = 0; face < shares.size(); ++face) {
    for (const uint32_t hinge : face_hinges_[face]) {
      if (hinge == no_hinge) continue;
      for (const uint32_t point : hinges_[hinge].points)
        shares[face] = std::min(shares[face], most_phase / (squares[point] * step * step + 1e-30));
    }
  }
  couple(sheet, stiffness, shares);
}

void Bending::add_hinge(const ClothSheet& sheet, SharedEdge edge) {
  Hinge hinge{{edge[0].from, edge[0].to, edge[0].apex, edge[1].apex}};
  const Vec3& start = sheet.points[edge[0].from];
  const Vec3 along = sheet.points[edge[0].to] - start;
  std::array<Vec3, 2> wings;
  double area = 0;
  for (size_t i = 0; i < 2; ++i) {
    const Vec3 tip = sheet.points[edge[i].apex] - start;
    const double share = tip.dot(along) / along.length2();
    const double height = (tip - along * share).length();
    wings[i] = (tip - along * share) / height;
    hinge.weights[0] -= static_cast<float>((1 - share) / height);
    hinge.weights[1] -= static_cast<float>(share / height);
    hinge.weights[2 + i] = static_cast<float>(1 / height);
    const Face& face = sheet.faces[edge[i].face];
    area += is_held(sheet, face) ? 0 : height * along.length() / 2;
    const auto corner = static_cast<size_t>(std::ranges::find(face, edge[i].from) - face.begin());
    face_hinges_[edge[i].face][corner] = static_cast<uint32_t>(hinges_.size());
  }
  const double rest = (wings[0] + wings[1]).dot(along.cross(wings[0] - wings[1]).normalized());
  hinge.rest = std::abs(rest) < 1e-4 ? 0 : static_cast<float>(rest);
  hinges_.push_back(hinge);
  hinge_areas_.push_back(area);
}

void Bending::couple(const ClothSheet& sheet, double stiffness,
                     std::span<const double> face_shares) {
  couplings_.assign(hinges_.size(), {});
  for (uint32_t i = 0; i < hinges_.size(); ++i) couplings_[i].hinges.fill(i);
  std::vector<size_t> used(hinges_.size());
  for (size_t face = 0; face < sheet.faces.size(); ++face) {
    if (is_held(sheet, sheet.faces[face])) continue;
    const TrianglePoints corners = corners_of(sheet.points, sheet.faces[face]);
    const std::array<uint32_t, 3>& own = face_hinges_[face];
    const Mat3 overlaps = edge_overlaps(corners, own);
    const double scale = stiffness * face_shares[face] * area_vector(corners).length();
    const auto spread = [&](size_t i) {
      return (corners[(i + 1) % 3] - corners[i]).length() / hinge_areas_[own[i]];
    };
    for (size_t pair = 0; pair < 9; ++pair) {
      const size_t i = pair / 3;
      const size_t j = pair % 3;
      if (own[i] == no_hinge || own[j] == no_hinge) continue;
      const size_t slot = i == j ? 0 : ++used[own[i]];
      couplings_[own[i]].hinges[slot] = own[j];
      couplings_[own[i]].values[slot] +=
          static_cast<float>(scale * spread(i) * spread(j) * overlaps.x[i][j]);
    }
  }
}

void Bending::add_levers(std::span<const float> inverse_masses) {
  std::vector<std::vector<Lever>> by_point(ahead_.size());
  for (uint32_t i = 0; i < hinges_.size(); ++i) {
    for (size_t k = 0; k < 4; ++k) {
      const uint32_t point = hinges_[i].points[k];
      by_point[point].push_back({i, hinges_[i].weights[k] * inverse_masses[point]});
    }
  }
  first_levers_ = {0};
  for (const std::vector<Lever>& levers : by_point) {
    levers_.insert(levers_.end(), levers.begin(), levers.end());
    first_levers_.push_back(static_cast<uint32_t>(levers_.size()));
  }
}

/// For each point, Gershgorin's bound on how fast it can shake, in (rad/s)².
std::vector<double> Bending::squared_frequencies() const {
  std::vector<double> squares(ahead_.size());
  parallel_for(squares.size(), 256, [&](size_t point) {
    std::vector<std::pair<uint32_t, double>> row;
    const auto add = [&](const Hinge& hinge, double factor) {
      for (size_t k = 0; k < 4; ++k) {
        const auto same = std::ranges::find(row, hinge.points[k], [](auto& e) { return e.first; });
        (same == row.end() ? row.emplace_back(hinge.points[k], 0) : *same).second +=
            factor * hinge.weights[k];
      }
    };
    for (uint32_t i = first_levers_[point]; i < first_levers_[point + 1]; ++i) {
      const Coupling& coupling = couplings_[levers_[i].hinge];
      for (size_t k = 0; k < 5; ++k)
        add(hinges_[coupling.hinges[k]], levers_[i].weight * coupling.values[k]);
    }
    for (const auto& [other, value] : row) squares[point] += std::abs(value);
  });
  return squares;
}

void Bending::push(std::span<const Vec4f> starts, std::span<const Vec4f> moves,
                   std::span<Vec4f> velocities) {
  if (hinges_.empty()) return;
  for (size_t i = 0; i < ahead_.size(); ++i)
    ahead_[i] = starts[i] + moves[i] + velocities[i] * (lead * step_seconds_);
  in_runs(hinges_.size(), [&](size_t i) {
    const auto& [points, weights, rest] = hinges_[i];
    const Vec4f along = ahead_[points[1]] - ahead_[points[0]];
    const Vec4f left = (ahead_[points[2]] - ahead_[points[0]]) * weights[2];
    const Vec4f right = (ahead_[points[3]] - ahead_[points[0]]) * weights[3];
    curvatures_[i] = along * weights[1] + left + right;
    if (rest == 0) return;
    const Vec3f normal = first_three(along).cross(first_three(left - right));
    curvatures_[i] -= with_zero_w(normal) * (rest / std::sqrt(normal.length2() + 1e-30F));
  });
  in_runs(hinges_.size(), [&](size_t i) {
    const auto& [others, values] = couplings_[i];
    moments_[i] = curvatures_[i] * values[0] + curvatures_[others[1]] * values[1] +
                  curvatures_[others[2]] * values[2] + curvatures_[others[3]] * values[3] +
                  curvatures_[others[4]] * values[4];
  });
  const Vec4f step(step_seconds_, step_seconds_, step_seconds_, 0);
  in_runs(ahead_.size(), [&](size_t point) {
    Vec4f sum(0);
    for (uint32_t i = first_levers_[point]; i < first_levers_[point + 1]; ++i)
      sum += moments_[levers_[i].hinge] * levers_[i].weight;
    velocities[point] -= sum * step;
  });
}

}  // namespace vatbake::sim
