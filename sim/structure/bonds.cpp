#include "sim/structure/bonds.h"

#include <numeric>

#include "sim/core/parallel.h"
#include "sim/geometry/triangle_tree.h"
#include "sim/structure/contact_area.h"

namespace vatbake::sim {
namespace {

constexpr double usual_gap = 0.02;     // of the median piece's size
constexpr double least_facing = 0.97;  // the cosine between two faces that lie against each other
constexpr size_t most_axes = 16;       // of one piece, to try as separating planes
constexpr double probes_across = 8;    // of the box in which two pieces may overlap
constexpr size_t most_judged = 48;     // parts that `looks_cut` looks at
constexpr size_t most_neighbours = 2000;  // of one of those; parts may all lie in one place
constexpr double close_fitting = 0.25;    // of a part's area, that lies against others

struct PieceSurface {
  TriangleTree tree;
  Box3 bounds;
  std::vector<Vec3> points;
  std::vector<Vec3> axes;  // the normals of its largest faces

  explicit PieceSurface(TriangleSoup triangles) : tree(std::move(triangles)) {
    std::vector<Vec3> areas;
    for (const TrianglePoints& corners : tree.triangles()) {
      points.insert(points.end(), corners.begin(), corners.end());
      areas.push_back(area_vector(corners));
    }
    points = distinct(points);
    bounds = bounds_of(points);
    std::stable_sort(areas.begin(), areas.end(),
                     [](const Vec3& a, const Vec3& b) { return a.length2() > b.length2(); });
    for (size_t i = 0; i < areas.size() && axes.size() < most_axes; ++i) {
      const Vec3 axis = areas[i].normalized();
      const auto is_same = [&](const Vec3& other) { return std::abs(axis.dot(other)) > 0.9999; };
      if (axis != Vec3(0) && std::none_of(axes.begin(), axes.end(), is_same)) axes.push_back(axis);
    }
  }
};

/// Cuts a polygon down to what lies over a triangle, seen along the triangle's normal.
void clip_over(std::vector<Vec3>& polygon, const TrianglePoints& corners, const Vec3& normal) {
  std::vector<Vec3> kept;
  for (size_t side = 0; side < 3 && !polygon.empty(); ++side) {
    const Vec3 outward = (corners[(side + 1) % 3] - corners[side]).cross(normal);
    kept.clear();
    for (size_t i = 0, j = polygon.size() - 1; i < polygon.size(); j = i++) {
      const double before = outward.dot(polygon[j] - corners[side]);
      const double after = outward.dot(polygon[i] - corners[side]);
      if ((before > 0) != (after > 0))
        kept.push_back(mix(polygon[j], polygon[i], before / (before - after)));
      if (after <= 0) kept.push_back(polygon[i]);
    }
    polygon.swap(kept);
  }
}

void add_shared_faces(const PieceSurface& a, const PieceSurface& b, double gap,
                      ContactArea& contact) {
  std::vector<Vec3> polygon;
  a.tree.boxes().search(grown(b.bounds, gap), [&](uint32_t own) {
    const TrianglePoints& corners = a.tree.triangles()[own];
    const Vec3 normal = area_vector(corners).normalized();
    b.tree.boxes().search(grown(bounds_of(corners), gap), [&](uint32_t other) {
      const TrianglePoints& facing = b.tree.triangles()[other];
      const Vec3 area = area_vector(facing);
      if (-normal.dot(area) <= least_facing * area.length()) return;
      polygon.assign(facing.begin(), facing.end());
      clip_over(polygon, corners, normal);
      for (size_t i = 2; i < polygon.size(); ++i) {
        const TrianglePoints shared{polygon[0], polygon[i - 1], polygon[i]};
        if (std::abs(normal.dot(center_of(shared) - corners[0])) <= gap)
          contact.add(shared, normal);
      }
    });
  });
}

/// The widest gap between them along the normals of their largest faces; negative for an overlap.
double separation_of(const PieceSurface& a, const PieceSurface& b) {
  double widest = -std::numeric_limits<double>::infinity();
  for (const PieceSurface* piece : {&a, &b}) {
    for (const Vec3& axis : piece->axes) {
      widest = std::max({widest, -reach_along(b.points, -axis) - reach_along(a.points, axis),
                         -reach_along(a.points, -axis) - reach_along(b.points, axis)});
    }
  }
  return widest;
}

/// Halves the triangle until it is no longer than `spacing`, and adds what lies inside `host`.
void add_buried(const TrianglePoints& corners, const PieceSurface& host, double spacing,
                double sign, ContactArea& contact) {
  if (!bounds_of(corners).intersects(host.bounds)) return;
  const auto [longest, halves] = halves_of(corners);
  if (longest > spacing) {
    for (const TrianglePoints& half : halves) add_buried(half, host, spacing, sign, contact);
  } else if (winding_of(host.tree.hits(center_of(corners), slant)) > 0) {
    contact.add(corners, area_vector(corners).normalized() * sign);
  }
}

std::optional<Bond> bond_between(const PieceSurface& a, const PieceSurface& b, double gap) {
  const double separation = separation_of(a, b);
  if (separation > gap) return std::nullopt;
  const bool a_is_smaller = a.bounds.size().length2() < b.bounds.size().length2();
  const PieceSurface& smaller = a_is_smaller ? a : b;
  const double speck = 1e-9 * smaller.bounds.size().length2();  // m², as two edges that touch leave
  ContactArea contact{smaller.bounds.center()};
  add_shared_faces(a, b, gap, contact);
  if (contact.area <= speck && separation < -1e-3 * gap) {
    const double spacing = smaller.bounds.size().length() / probes_across;
    for (const TrianglePoints& corners : smaller.tree.triangles())
      add_buried(corners, a_is_smaller ? b : a, spacing, a_is_smaller ? 1 : -1, contact);
  }
  if (contact.area <= speck) return std::nullopt;
  // A beam that goes right through a wall faces no way in particular.
  const bool has_facing = contact.facing.length() > 0.1 * contact.area;
  const Vec3 normal = has_facing ? contact.facing : b.bounds.center() - a.bounds.center();
  return contact.bond({}, normal == Vec3(0) ? Vec3(0, 1, 0) : normal.normalized());
}

std::vector<Box3> boxes_of(std::span<const Part> parts) {
  std::vector<Box3> boxes;
  for (const Part& part : parts) boxes.push_back(bounds_of(part.mesh.positions));
  return boxes;
}

double usual_gap_of(std::span<const Box3> boxes) {
  std::vector<double> sizes;
  for (const Box3& box : boxes) sizes.push_back(box.size().length());
  return usual_gap * median(sizes);
}

/// The area of a's triangles that have each corner at one of b's.
double matching_area(const PieceSurface& a, const PieceSurface& b, double gap) {
  std::vector<Box3> boxes(b.points.begin(), b.points.end());
  const BoxTree corners_of_b(boxes);
  const auto is_matched = [&](const Vec3& corner) {
    bool found = false;
    corners_of_b.search(grown(corner, gap), [&](uint32_t i) {
      found = found || (b.points[i] - corner).length() <= gap;
    });
    return found;
  };
  double area = 0;
  for (const TrianglePoints& corners : a.tree.triangles()) {
    if (std::all_of(corners.begin(), corners.end(), is_matched))
      area += area_vector(corners).length();
  }
  return area;
}

}  // namespace

std::vector<Bond> find_bonds(std::vector<TriangleSoup> pieces, double gap,
                             const std::function<bool(uint32_t, uint32_t)>& is_wanted) {
  std::vector<std::optional<PieceSurface>> surfaces(pieces.size());
  parallel_for(pieces.size(), 8, [&](size_t i) { surfaces[i].emplace(std::move(pieces[i])); });
  std::vector<Box3> boxes;
  for (const auto& surface : surfaces) boxes.push_back(grown(surface->bounds, gap / 2));
  const BoxTree tree(boxes);

  std::vector<std::vector<Bond>> by_piece(pieces.size());
  parallel_for(pieces.size(), 1, [&](size_t index) {
    const auto a = static_cast<uint32_t>(index);
    tree.search(boxes[a], [&](uint32_t b) {
      if (b <= a || !boxes[a].intersects(boxes[b]) || !is_wanted(a, b)) return;
      if (const auto bond = bond_between(*surfaces[a], *surfaces[b], gap))
        by_piece[a].emplace_back(*bond).pieces = {a, b};
    });
    std::ranges::sort(by_piece[a], {}, &Bond::pieces);
  });
  std::vector<Bond> bonds;
  for (const std::vector<Bond>& more : by_piece)
    bonds.insert(bonds.end(), more.begin(), more.end());
  return bonds;
}

std::vector<Bond> find_bonds(std::span<const Part> pieces) {
  std::vector<TriangleSoup> soups;
  for (const Part& piece : pieces) soups.push_back(triangles_of(piece.mesh));
  return find_bonds(std::move(soups), usual_gap_of(boxes_of(pieces)),
                    [](uint32_t, uint32_t) { return true; });
}

bool looks_cut(std::span<const Part> parts) {
  if (parts.size() < 2) return false;
  const std::vector<Box3> boxes = boxes_of(parts);
  const double gap = 2 * usual_gap_of(boxes);  // a wide mortar joint still counts
  const BoxTree tree(boxes);
  const size_t judged = std::min(parts.size(), most_judged);
  std::vector<double> votes(judged);  // m², for or against
  parallel_for(judged, 1, [&](size_t i) {
    const size_t part = i * parts.size() / judged;
    const PieceSurface own(triangles_of(parts[part].mesh));
    double area = 0;
    for (const TrianglePoints& corners : own.tree.triangles())
      area += area_vector(corners).length();
    ContactArea contact{own.bounds.center()};
    size_t tried = 0;
    size_t matches = 0;
    bool fits = false;
    tree.search(grown(own.bounds, gap), [&](uint32_t other) {
      if (fits || other == part || !grown(own.bounds, gap).intersects(boxes[other])) return;
      if (++tried > most_neighbours) return;
      const PieceSurface near(triangles_of(parts[other].mesh));
      const double before = contact.area;
      add_shared_faces(own, near, gap, contact);
      const double shared = contact.area - before;
      matches += shared > 0 && matching_area(own, near, gap) > 0.8 * shared ? 1 : 0;
      fits =
          contact.area > close_fitting * area || matches >= std::min<size_t>(2, parts.size() - 1);
    });
    votes[i] = fits ? area : -area;
  });
  return std::accumulate(votes.begin(), votes.end(), 0.0) > 0;
}

}  // namespace vatbake::sim
