// Sites are laid along each wall in plan, half a brick apart, and their cells are stacked in
// courses. Even courses pair those halves one way and odd courses the other, which is running bond.
// Whole bricks then go to the nearest of a few scattered centres, so cracks step along the mortar.
#include "sim/core/limits.h"
#include "sim/core/parallel.h"
#include "sim/fracture/patterns/pattern.h"
#include "sim/geometry/point_tree.h"
#include "sim/geometry/sampling.h"

namespace vatbake::sim {
namespace {

constexpr double bricks_a_piece = 6;
constexpr double usual_height = 0.42;  // of a brick's length
constexpr double clump_width = 1.4;    // times its height
constexpr double steepest_wall = 0.6;  // the y of its normal
constexpr Limit brick_limit{400'000, "half bricks", "Raise brick.size, or lower pieces"};

/// A place on a wall, in plan.
struct WallPoint {
  Vec3 position;
  Vec3 normal;
  double rank = 0;  // higher is laid first
};

double wall_area(std::span<const ClosedShell> shells) {
  Vec2 areas(0);  // steep, and all
  for (const ClosedShell& closed : shells) {
    for (const Facet& facet : closed.shell.facets) {
      const Vec3 area = closed.shell.area_of(facet);
      areas += Vec2(std::abs(area.y) < steepest_wall * area.length() ? 1 : 0, 1) * area.length();
    }
  }
  return std::max(areas.x, 0.3 * areas.y);
}

/// Large walls come first. Floors and roofs come last, and only fill in far from any wall.
std::vector<WallPoint> wall_points(std::span<const ClosedShell> shells, double half_brick) {
  std::vector<WallPoint> points;
  Random random(0);
  for (const ClosedShell& closed : shells) {
    for (const Facet& facet : closed.shell.facets) {
      const TrianglePoints corners = closed.shell.corners_of(facet);
      const Vec3 area = area_vector(corners);
      const bool is_wall = std::abs(area.y) < steepest_wall * area.length();
      const Vec3 level = area * Vec3(1, 0, 1);
      const Vec3 normal =
          level.length() > 0.05 * area.length() ? level.normalized() : Vec3(0, 0, 1);
      const double across = (bounds_of(corners).size() * Vec3(1, 0, 1)).length() / half_brick;
      const double count = is_wall ? 8 * across : 3 * area.length() / (half_brick * half_brick);
      for (auto left = static_cast<size_t>(count + random.uniform()); left > 0; --left)
        points.push_back(
            {random_point(random, corners) * Vec3(1, 0, 1), normal, is_wall ? area.length() : -1});
    }
  }
  std::ranges::stable_sort(points, std::greater(), &WallPoint::rank);
  return points;
}

/// Rows of sites in plan, each along one wall.
class RowLayer {
 public:
  RowLayer(std::vector<WallPoint> points, double step)
      : points_(std::move(points)), tree_(positions()), step_(step), gaps_(points_.size(), 1e30) {}

  std::vector<std::vector<Vec3>> lay() {
    std::vector<std::vector<Vec3>> rows;
    for (size_t i = 0; i < points_.size(); ++i) {
      if (gaps_[i] < (points_[i].rank < 0 ? 3 : 1.3) * step_) continue;
      std::vector<Vec3>& row = rows.emplace_back();
      add_site(points_[i].position, row);
      follow(points_[i], -1, row);
      std::reverse(row.begin(), row.end());
      follow(points_[i], 1, row);
    }
    return rows;
  }

 private:
  [[nodiscard]] std::vector<Vec3> positions() const {
    std::vector<Vec3> all;
    for (const WallPoint& point : points_) all.push_back(point.position);
    return all;
  }

  void add_site(const Vec3& site, std::vector<Vec3>& row) {
    row.push_back(site);
    tree_.within(site, 3 * step_, [&](uint32_t i) {
      gaps_[i] = std::min(gaps_[i], (points_[i].position - site).length());
    });
  }

  /// Steps along the wall until it ends, turns a corner or meets another row.
  void follow(WallPoint at, double way, std::vector<Vec3>& row) {
    while (true) {
      const Vec3 ahead = at.position + Vec3(0, way, 0).cross(at.normal) * step_;
      std::optional<uint32_t> best;
      double least = std::numeric_limits<double>::infinity();
      tree_.within(ahead, 0.5 * step_, [&](uint32_t i) {
        const Vec3 from = ahead - points_[i].position;
        const double cost = from.length() + 8 * std::abs(from.dot(points_[i].normal));
        const bool is_alike =
            points_[i].normal.dot(at.normal) > 0.75 && (points_[i].rank < 0) == (at.rank < 0);
        if (is_alike && gaps_[i] > 0.75 * step_ && cost < least)
          std::tie(best, least) = std::pair(i, cost);
      });
      if (!best) return;
      const WallPoint& wall = points_[*best];
      at = {ahead - wall.normal * wall.normal.dot(ahead - wall.position), wall.normal, wall.rank};
      add_site(at.position, row);
    }
  }

  std::vector<WallPoint> points_;
  PointTree tree_;
  double step_;
  std::vector<double> gaps_;  // from each point to the nearest site so far
};

/// The plan's cell as one course's half brick. The lowest and the highest go on for ever.
Cell in_course(Cell cell, uint32_t place, uint32_t places, uint32_t course, uint32_t courses,
               const Box3& bounds, double height) {
  // A hair above the ledges that artists put at round heights, so that no face lies in a joint.
  const auto joint = [&](uint32_t above) { return bounds.min.y + height * (above + 1e-9); };
  for (Cell::Wall& wall : cell.walls) wall.neighbour += course * places;
  if (course > 0) {
    cell.walls.push_back({{{0, -1, 0}, -joint(course)}, (course - 1) * places + place});
    cell.bounds.min.y = joint(course);
  }
  if (course + 1 < courses) {
    cell.walls.push_back({{{0, 1, 0}, joint(course + 1)}, (course + 1) * places + place});
    cell.bounds.max.y = joint(course + 1);
  }
  return cell;
}

}  // namespace

Pattern brick_pattern(const PatternInput& input) {
  const Box3 bounds = box_round(input.shells);
  // Most walls have two faces, and some of those are hidden.
  const double face = 0.6 * wall_area(input.shells);
  const double length =
      std::sqrt(face / (bricks_a_piece * usual_height * static_cast<double>(input.count)));
  const Vec2 size = input.settings.brick_size.value_or(Vec2(length, usual_height * length));
  enforce(brick_limit, static_cast<uint64_t>(2 * face / (size.x * size.y)), Fault::usage);
  const auto courses = static_cast<uint32_t>(std::max(std::round(bounds.size().y / size.y), 1.0));
  const double height = input.settings.brick_size ? size.y : bounds.size().y / courses;

  std::vector<std::vector<Vec3>> rows =
      RowLayer(wall_points(input.shells, size.x / 2), size.x / 2).lay();
  if (rows.empty()) rows = {{bounds.center() * Vec3(1, 0, 1)}};
  std::vector<Vec3> sites;
  for (const std::vector<Vec3>& row : rows) sites.insert(sites.end(), row.begin(), row.end());
  enforce(brick_limit, sites.size() * courses, Fault::usage);
  const std::vector<Cell> plan = voronoi_cells(sites, bounds, {});

  const Mat3 metric = metric_of({0, 1, 0}, 1 / clump_width);
  const std::vector<Site> centers =
      scatter(input.shells, input.source, input.count, input.settings.scatter, input.seed);
  std::vector<Vec3> points;
  for (const Site& center : centers) points.push_back(center.position * metric);
  const PointTree tree(points);

  Pattern pattern;
  const auto places = static_cast<uint32_t>(sites.size());
  for (uint32_t course = 0; course < courses; ++course) {
    stop_if_cancelled();
    uint32_t place = 0;
    for (const std::vector<Vec3>& row : rows) {
      for (size_t i = 0; i < row.size(); ++i, ++place) {
        const size_t other_half = (i + course) % 2 == 0 ? i + 1 : i - 1;
        const Vec3 middle = (row[i] + row[other_half < row.size() ? other_half : i]) / 2 +
                            Vec3(0, bounds.min.y + height * (course + 0.5), 0);
        const uint32_t clump = tree.nearest(middle * metric, 1)[0];
        pattern.cells.push_back(
            in_course(plan[place], place, places, course, courses, bounds, height));
        pattern.densities.push_back(centers[clump].density);
        pattern.clumps.push_back(clump);
      }
    }
  }
  return pattern;
}

}  // namespace vatbake::sim
