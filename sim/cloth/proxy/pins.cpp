#include "sim/cloth/proxy/pins.h"

#include <map>

#include "sim/cloth/proxy/layers.h"

namespace vatbake::sim {
namespace {

// As shares of a panel's extent toward a side.
constexpr double side_band = 0.15;  // in which a curved or slanted border still is that side
constexpr double level = 0.002;

constexpr double meeting_gap = 0.05;    // of the sheet's size
constexpr double sewn_gap = 1e-4;       // of the sheet's size
constexpr double most_fastened = 0.55;  // of a border; with more, the cloth lies flat on something

/// Each panel's lowest and highest reach along a direction, by the panel's name.
std::map<uint32_t, Vec2> extents_of(const ClothSheet& sheet, std::span<const uint32_t> panels,
                                    const Vec3& toward) {
  std::map<uint32_t, Vec2> extents;
  for (size_t i = 0; i < sheet.points.size(); ++i) {
    const double along = sheet.points[i].dot(toward);
    Vec2& extent = extents.try_emplace(panels[i], along).first->second;
    extent = {std::min(extent.x, along), std::max(extent.y, along)};
  }
  return extents;
}

/// For each point, whether it is on that side of its own panel.
std::vector<bool> side_of(const ClothSheet& sheet, const Vec3& toward, double width) {
  const std::vector<uint32_t> panels = panels_of(sheet);
  const std::map<uint32_t, Vec2> extents = extents_of(sheet, panels, toward);
  const auto is_within = [&](uint32_t point, double share, double least) {
    const Vec2& extent = extents.at(panels[point]);
    return extent.y - sheet.points[point].dot(toward) <= least + share * (extent.y - extent.x);
  };
  std::vector<bool> is_side(sheet.points.size());
  for (const SharedEdge edge : SheetEdges(sheet.faces)) {
    const auto [from, to, apex, face] = edge[0];
    const Vec3 along = (sheet.points[to] - sheet.points[from]).normalized();
    const Vec3 outward = sheet.points[from] - sheet.points[apex];
    // A cape's collar lies nearly level on the shoulders, so it need only rise a little.
    const bool faces_side = std::abs(along.dot(toward)) < 0.5 &&
                            (outward - along * along.dot(outward)).normalized().dot(toward) > 0.1;
    if (edge.size() == 1 && faces_side && is_within(from, side_band, 0) &&
        is_within(to, side_band, 0))
      is_side[from] = is_side[to] = true;
  }
  std::vector<bool> has_border(sheet.points.size());
  for (size_t i = 0; i < is_side.size(); ++i)
    has_border[panels[i]] = has_border[panels[i]] || is_side[i];
  for (uint32_t i = 0; i < is_side.size(); ++i) {
    if (width > 0 || !has_border[panels[i]]) is_side[i] = is_side[i] || is_within(i, level, width);
  }
  return is_side;
}

/// By the panel's name, whether its side touches another panel that reaches well beyond it.
std::vector<bool> hanging_panels(const ClothSheet& sheet, const std::vector<bool>& is_side,
                                 const Vec3& toward) {
  const std::vector<uint32_t> panels = panels_of(sheet);
  const std::map<uint32_t, Vec2> extents = extents_of(sheet, panels, toward);
  std::vector<bool> hangs(sheet.points.size());
  if (extents.size() == 1) return hangs;
  const TriangleTree tree(triangles_of(sheet));
  const double gap = touching_gap(sheet);
  for (size_t i = 0; i < sheet.points.size(); ++i) {
    if (!is_side[i]) continue;
    const Vec3& place = sheet.points[i];
    tree.boxes().search(grown(place, gap), [&](uint32_t face) {
      const Vec2& other = extents.at(panels[sheet.faces[face][0]]);
      if (other.y - extents.at(panels[i]).y > side_band * (other.y - other.x) &&
          (nearest_on_triangle(tree.triangles()[face], place) - place).length() < gap)
        hangs[panels[i]] = true;
    });
  }
  return hangs;
}

/// Where a panel's border meets something.
struct Meeting {
  double border = 0;  // m
  double met = 0;     // m of that
  double top = -std::numeric_limits<double>::infinity();
};

/// By the panel's name. A point meets something if its gap is under `reach`.
std::map<uint32_t, Meeting> meetings_of(const ClothSheet& sheet, std::span<const uint32_t> panels,
                                        std::span<const double> gaps, double reach) {
  std::map<uint32_t, Meeting> meetings;
  for (const SharedEdge edge : SheetEdges(sheet.faces)) {
    const auto [from, to, apex, face] = edge[0];
    const double length = edge.size() == 1 ? (sheet.points[to] - sheet.points[from]).length() : 0;
    Meeting& meeting = meetings[panels[from]];
    meeting.border += length;
    meeting.met += std::max(gaps[from], gaps[to]) < reach ? length : 0;
    for (const uint32_t end : {from, to}) {
      if (gaps[end] < reach) meeting.top = std::max(meeting.top, sheet.points[end].y);
    }
  }
  return meetings;
}

}  // namespace

void pin_side(ClothSheet& sheet, const Vec3& toward, double width) {
  const std::vector<uint32_t> panels = panels_of(sheet);
  const std::vector<bool> is_side = side_of(sheet, toward, width);
  const std::vector<bool> hangs = hanging_panels(sheet, is_side, toward);
  for (size_t i = 0; i < is_side.size(); ++i) {
    if (is_side[i] && !hangs[panels[i]]) sheet.is_pinned[i] = true;
  }
}

bool pin_where_it_meets(ClothSheet& sheet, const TriangleTree& others, bool is_worn,
                        double thickness) {
  const double size = std::sqrt(area_of(sheet));
  const std::vector<uint32_t> panels = panels_of(sheet);
  const std::map<uint32_t, Vec2> heights = extents_of(sheet, panels, {0, 1, 0});
  const std::vector<bool> is_top = side_of(sheet, {0, 1, 0}, 0);
  const std::vector<bool> hangs = hanging_panels(sheet, is_top, {0, 1, 0});
  const std::vector<bool> is_border = border_of(sheet);
  std::vector gaps(sheet.points.size(), std::numeric_limits<double>::infinity());
  for (size_t i = 0; i < gaps.size(); ++i) {
    if (!is_border[i] && !is_top[i]) continue;
    const Hit hit = others.nearest(sheet.points[i]);
    gaps[i] =
        hit.is_front || !is_worn ? hit.distance : std::min(hit.distance, 0.5 * meeting_gap * size);
  }
  // A pole is met by the border beside it, and not by the next points along the top and the hem.
  const double nearest = std::ranges::min(gaps);
  const double reach =
      thickness +
      (is_worn ? meeting_gap * size : std::min(meeting_gap * size, 1.5 * nearest + 0.01 * size));
  std::map<uint32_t, Meeting> meetings = meetings_of(sheet, panels, gaps, reach);
  bool meets = false;
  for (size_t i = 0; i < gaps.size(); ++i) {
    const Meeting& meeting = meetings[panels[i]];
    const Vec2& height = heights.at(panels[i]);
    const double band = side_band * (height.y - height.x);
    const bool is_hung = is_worn || meeting.met > most_fastened * meeting.border;
    const bool hangs_here = meeting.top > height.y - band
                                ? is_top[i]
                                : gaps[i] < reach && sheet.points[i].y > meeting.top - band;
    const bool is_held = is_hung ? hangs_here && !hangs[panels[i]] : gaps[i] < reach;
    if (is_held || (is_worn && gaps[i] < sewn_gap * size)) sheet.is_pinned[i] = meets = true;
  }
  return meets;
}

}  // namespace vatbake::sim
