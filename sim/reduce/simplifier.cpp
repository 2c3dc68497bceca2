#include "sim/reduce/simplifier.h"

#include <utility>

#include "sim/core/assert.h"
#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

constexpr double seam_weight = 0.5;  // of a square on the seam's edge
constexpr double fold_weight = 4;    // a triangle that turns over shows as a hole
constexpr double upright = 0.2;      // the cosine below which a triangle has turned over
constexpr float same_normal = 0.995F;
constexpr float same_uv = 1e-3F;
constexpr float same_color = 0.1F;

/// 3 if it has none there.
size_t corner_at(const LodFacet& facet, uint32_t place) {
  return static_cast<size_t>(std::ranges::find(facet.corners, place, &Corner::place) -
                             facet.corners.begin());
}

}  // namespace

Quadric::Quadric(const Vec3& normal, const Vec3& point, double weight) {
  const auto [a, b, c, d] = std::array{normal.x, normal.y, normal.z, -normal.dot(point)};
  terms_ = {a * a, a * b, a * c, a * d, b * b, b * c, b * d, c * c, c * d, d * d};
  for (double& term : terms_) term *= weight;
}

void Quadric::operator+=(const Quadric& other) {
  for (size_t i = 0; i < terms_.size(); ++i) terms_.at(i) += other.terms_.at(i);
}

double Quadric::at(const Vec3& point) const {
  const auto [aa, ab, ac, ad, bb, bc, bd, cc, cd, dd] = terms_;
  const auto [x, y, z] = std::array{point.x, point.y, point.z};
  return std::abs(x * (aa * x + 2 * (ab * y + ac * z + ad)) + y * (bb * y + 2 * (bc * z + bd)) +
                  z * (cc * z + 2 * cd) + dd);
}

Simplifier::Simplifier(Mesh mesh, std::vector<std::vector<Vec3>> poses,
                       std::span<const uint32_t> places, std::vector<double> weights)
    : mesh_(std::move(mesh)),
      poses_(std::move(poses)),
      weights_(std::move(weights)),
      around_(places.size()),
      quadrics_(places.size() * poses_.size()),
      areas_(places.size()) {
  VATBAKE_ASSERT(places.size() == mesh_.positions.size() && !poses_.empty() &&
                 weights_.size() == mesh_.triangles.size());
  for (uint32_t i = 0; i < mesh_.triangles.size(); ++i) {
    const auto [a, b, c] = mesh_.triangles[i].corners;
    const LodFacet& facet = facets_.emplace_back(
        LodFacet{{{{places[a], a, a}, {places[b], b, b}, {places[c], c, c}}}, i});
    if (places[a] == places[b] || places[b] == places[c] || places[c] == places[a]) continue;
    for (const Corner& corner : facet.corners) around_[corner.place].push_back(i);
    ++count_;
  }
  for (const LodFacet& facet : facets()) add_quadrics(facet);
  for (uint32_t place = 0; place < places.size(); ++place) {
    if (const std::optional<Collapse> collapse = cheapest_collapse(place)) queue_.push(*collapse);
  }
}

TrianglePoints Simplifier::points_of(const LodFacet& facet, size_t pose) const {
  const auto& [a, b, c] = facet.corners;
  return {poses_[pose][a.place], poses_[pose][b.place], poses_[pose][c.place]};
}

bool Simplifier::shades_alike(uint32_t a, uint32_t b) const {
  return mesh_.normals[a].dot(mesh_.normals[b]) > same_normal &&
         (mesh_.tangents.empty() || mesh_.tangents[a].dot(mesh_.tangents[b]) > 1 + same_normal);
}

bool Simplifier::is_painted_alike(uint32_t a, uint32_t b) const {
  const auto all_within = [&](const auto& sets, float gap) {
    return std::ranges::all_of(
        sets, [&](const auto& set) { return (set[a] - set[b]).length2() < gap * gap; });
  };
  return all_within(mesh_.uv_sets, same_uv) && all_within(mesh_.color_sets, same_color);
}

/// Whether the look changes there, or the surface ends. It may run on in another piece.
bool Simplifier::is_seam(const LodFacet& facet, size_t side) const {
  const Corner& start = facet.corners.at(side);
  const Corner& end = facet.corners.at((side + 1) % 3);
  return std::ranges::none_of(around_[end.place], [&](uint32_t index) {
    const LodFacet& other = facets_[index];
    const size_t at = corner_at(other, end.place);
    const Corner& next = other.corners.at((at + 1) % 3);
    return next.place == start.place &&
           mesh_.triangles[index].material == mesh_.triangles[facet.triangle].material &&
           is_painted_alike(next.paint, start.paint) &&
           is_painted_alike(other.corners.at(at).paint, end.paint);
  });
}

void Simplifier::add_quadrics(const LodFacet& facet) {
  const double weight = weights_[facet.triangle] / static_cast<double>(poses_.size());
  for (size_t side = 0; side < 3; ++side) {
    const size_t next = (side + 1) % 3;
    const uint32_t start = facet.corners.at(side).place;
    const bool holds_line = is_seam(facet, side);
    areas_[start] += area_vector(points_of(facet, 0)).length();
    for (size_t pose = 0; pose < poses_.size(); ++pose) {
      const TrianglePoints points = points_of(facet, pose);
      const Vec3 area = area_vector(points);
      quadrics_[start * poses_.size() + pose] +=
          Quadric(area.normalized(), points[0], weight * area.length());
      if (!holds_line) continue;
      const Vec3 edge = points.at(next) - points.at(side);
      const Quadric wall(edge.cross(area).normalized(), points.at(side),
                         weight * seam_weight * std::min(edge.length2(), 4 * area.length()));
      for (const uint32_t place : {start, facet.corners.at(next).place})
        quadrics_[place * poses_.size() + pose] += wall;
    }
  }
}

double Simplifier::distortion(uint32_t from, uint32_t to) const {
  double sum = 0;
  for (size_t pose = 0; pose < poses_.size(); ++pose)
    sum += quadrics_[from * poses_.size() + pose].at(poses_[pose][to]);
  return sum;
}

/// A cost and not a ban, as a heap of shells would otherwise soon have no collapse left.
double Simplifier::folding(uint32_t from, uint32_t to) const {
  double sum = 0;
  for (const uint32_t index : around_[from]) {
    const LodFacet& facet = facets_[index];
    if (corner_at(facet, to) < 3) continue;
    TrianglePoints points = points_of(facet, 0);
    points.at(corner_at(facet, from)) = poses_[0][to];
    const Vec3 area = area_vector(points);
    const Vec3 first = area_vector(corners_of(mesh_, mesh_.triangles[index])).normalized();
    if (area.dot(first) < upright * area.length())
      sum += fold_weight * weights_[index] * area.length2();
  }
  return sum;
}

std::vector<uint32_t> Simplifier::neighbours_of(uint32_t place) const {
  std::vector<uint32_t> places;
  for (const uint32_t index : around_[place]) {
    for (const Corner& corner : facets_[index].corners) {
      if (corner.place != place) places.push_back(corner.place);
    }
  }
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return places;
}

std::optional<Simplifier::Collapse> Simplifier::cheapest_collapse(uint32_t from) const {
  std::optional<Collapse> best;
  for (const uint32_t to : neighbours_of(from)) {
    // On a plane all cost nothing, and short edges going first keeps the triangles even.
    const double length2 = (poses_[0][to] - poses_[0][from]).length2();
    double cost = distortion(from, to) + 1e-6 * length2 * length2;
    if (best && cost >= best->cost) continue;
    cost += folding(from, to);
    if (!best || cost < best->cost) best = {cost, from, to};
  }
  return best;
}

/// Where its surface runs on along the edge, the corner takes what that has at the far end.
void Simplifier::move_corner(LodFacet& facet, const Collapse& collapse,
                             std::span<const uint32_t> lost) const {
  Corner& corner = facet.corners.at(corner_at(facet, collapse.from));
  const Corner before = corner;
  corner.place = collapse.to;
  for (const uint32_t index : lost) {
    if (mesh_.triangles[index].material != mesh_.triangles[facet.triangle].material) continue;
    const LodFacet& other = facets_[index];
    const Corner& near = other.corners.at(corner_at(other, collapse.from));
    const Corner& far_end = other.corners.at(corner_at(other, collapse.to));
    if (shades_alike(before.shading, near.shading)) corner.shading = far_end.shading;
    if (is_painted_alike(before.paint, near.paint)) corner.paint = far_end.paint;
    if (before.shading == near.shading && before.paint == near.paint) return;
  }
}

void Simplifier::apply(const Collapse& collapse) {
  const uint32_t from = collapse.from;
  const uint32_t to = collapse.to;
  if (areas_[from] > 0) error_ = std::max(error_, std::sqrt(distortion(from, to) / areas_[from]));
  const std::vector<uint32_t> changed = neighbours_of(from);
  std::vector<uint32_t> lost;
  std::vector<uint32_t> moved;
  for (const uint32_t index : std::exchange(around_[from], {}))
    (corner_at(facets_[index], to) < 3 ? lost : moved).push_back(index);
  for (const uint32_t index : moved) {
    move_corner(facets_[index], collapse, lost);
    around_[to].push_back(index);
  }
  for (const uint32_t index : lost) {
    for (const Corner& corner : facets_[index].corners) std::erase(around_[corner.place], index);
  }
  count_ -= lost.size();
  areas_[to] += areas_[from];
  for (size_t pose = 0; pose < poses_.size(); ++pose)
    quadrics_[to * poses_.size() + pose] += quadrics_[from * poses_.size() + pose];
  for (const uint32_t place : changed) {
    if (const std::optional<Collapse> next = cheapest_collapse(place)) queue_.push(*next);
  }
}

void Simplifier::reduce_to(size_t triangles) {
  while (count_ > triangles && !queue_.empty()) {
    stop_if_cancelled();
    const Collapse collapse = queue_.top();
    queue_.pop();
    // Any change has queued a newer one.
    if (cheapest_collapse(collapse.from) == collapse) apply(collapse);
  }
}

std::vector<LodFacet> Simplifier::facets() const {
  std::vector<LodFacet> left;
  for (const LodFacet& facet : facets_) {
    if (std::ranges::count(around_[facet.corners[0].place], facet.triangle) > 0)
      left.push_back(facet);
  }
  return left;
}

}  // namespace vatbake::sim
