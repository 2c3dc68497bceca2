// A shell is doubled if most of its faces have another close behind them that faces the other way.
// Such a shell falls into patches, its front and its back, and any other shell is one patch.
// Patches are then kept from the largest down, unless those that are kept already lie over them.
#include "sim/cloth/proxy/layers.h"

#include <set>
#include <utility>

#include "sim/core/disjoint_sets.h"
#include "sim/core/parallel.h"
#include "sim/fracture/shell/weld.h"
#include "sim/geometry/triangle_tree.h"

namespace vatbake::sim {
namespace {

// These three are shares of a sheet's size, which is the root of its area.
constexpr double thickest = 0.1;
constexpr double touching = 0.025;
constexpr double seam_gap = 0.002;

constexpr double doubled_share = 0.72;  // of a shell's area; pleats reach two thirds
constexpr double covered_share = 0.8;   // of a patch's area
constexpr double trinket_share = 0.01;  // of the mesh's area
constexpr double slit_share = 0.02;     // of the spacing of the points
constexpr size_t most_cover_tests = 200;

ClothSheet welded(const Mesh& mesh) {
  const std::vector<uint32_t> stand_in =
      weld(mesh.positions, weld_tolerance(bounds_of(mesh.positions)));
  ClothSheet sheet{mesh.positions, {}, std::vector<bool>(mesh.positions.size())};
  std::set<Face> seen;
  for (const Triangle& triangle : mesh.triangles) {
    Face face;
    std::ranges::transform(triangle.corners, face.begin(), [&](uint32_t i) { return stand_in[i]; });
    std::rotate(face.begin(), std::ranges::min_element(face), face.end());
    if (face[0] != face[1] && face[1] != face[2] && face[2] != face[0] && seen.insert(face).second)
      sheet.faces.push_back(face);
  }
  return sheet;
}

class Layers {
 public:
  explicit Layers(ClothSheet sheet)
      : sheet_(std::move(sheet)),
        tree_(triangles_of(sheet_)),
        shells_(panels_of(sheet_)),
        shell_areas_(sheet_.points.size()),
        is_doubled_(sheet_.points.size()),
        depths_(sheet_.faces.size()),
        is_kept_(sheet_.faces.size()) {
    for (const TrianglePoints& corners : tree_.triangles()) {
      areas_.push_back(area_vector(corners).length());
      normals_.push_back(area_vector(corners).normalized());
      shell_areas_[shell_of(areas_.size() - 1)] += areas_.back();
      area_ += areas_.back();
    }
  }

  SingleLayer single() && {
    find_backs(1);
    find_backs(-1);  // for a shell that is inside out
    for (const std::vector<uint32_t>& patch : patches()) {
      if (rides_on_kept(patch)) continue;
      for (const uint32_t face : patch) is_kept_[face] = true;
    }
    keep_level_neighbours();
    return middle_of_kept();
  }

 private:
  [[nodiscard]] uint32_t shell_of(size_t face) const { return shells_[sheet_.faces[face][0]]; }

  [[nodiscard]] double reach_of(size_t face) const {
    return thickest * std::sqrt(shell_areas_[shell_of(face)] / 2);
  }

  [[nodiscard]] double area_of(std::span<const uint32_t> patch) const {
    double area = 0;
    for (const uint32_t face : patch) area += areas_[face];
    return area;
  }

  /// How far behind a face its shell's other side is.
  [[nodiscard]] std::optional<double> depth_behind(size_t face, double sign) const {
    if (areas_[face] == 0) return std::nullopt;
    // The two sides of a bent quad cross if they are split along different diagonals.
    const double lead = 0.1 * reach_of(face);
    const Vec3 back = normals_[face] * -sign;
    for (const Hit& hit : tree_.hits(center_of(tree_.triangles()[face]) - back * lead, back)) {
      if (hit.distance - lead < reach_of(face) && shell_of(hit.triangle) == shell_of(face) &&
          normals_[hit.triangle].dot(normals_[face]) < -0.7)
        return (hit.distance - lead) * sign;
    }
    return std::nullopt;
  }

  void find_backs(double sign) {
    parallel_for(depths_.size(), 256, [&](size_t face) {
      if (!is_doubled_[shell_of(face)]) depths_[face] = depth_behind(face, sign);
    });
    std::vector<double> backed(shell_areas_.size());
    for (size_t face = 0; face < depths_.size(); ++face)
      backed[shell_of(face)] += depths_[face] ? areas_[face] : 0;
    for (size_t face = 0; face < depths_.size(); ++face) {
      const uint32_t shell = shell_of(face);
      is_doubled_[shell] = backed[shell] > doubled_share * shell_areas_[shell];
      if (!is_doubled_[shell]) depths_[face].reset();
    }
  }

  [[nodiscard]] bool are_on_one_side(const FaceEdge& a, const FaceEdge& b) const {
    return a.from == b.to && depths_[a.face] && depths_[b.face] &&
           normals_[a.face].dot(normals_[b.face]) > 0;
  }

  /// The largest first. A doubled shell's rim is in none.
  [[nodiscard]] std::vector<std::vector<uint32_t>> patches() const {
    DisjointSets sets(sheet_.faces.size());
    for (const SharedEdge edge : SheetEdges(sheet_.faces)) {
      for (const FaceEdge& a : edge) {
        for (const FaceEdge& b : edge) {
          if (!is_doubled_[shell_of(a.face)] || are_on_one_side(a, b)) sets.join(a.face, b.face);
        }
      }
    }
    std::vector<std::pair<double, std::vector<uint32_t>>> sized;
    for (std::vector<uint32_t>& patch : sets.sets()) {
      if (!is_doubled_[shell_of(patch[0])] || depths_[patch[0]])
        sized.emplace_back(-area_of(patch), std::move(patch));
    }
    std::ranges::sort(sized);
    std::vector<std::vector<uint32_t>> all;
    for (auto& [size, patch] : sized) all.push_back(std::move(patch));
    return all;
  }

  enum class Beside { nothing, near, over };

  /// How a face's centre lies to the faces that are kept.
  [[nodiscard]] Beside beside_kept(uint32_t face) const {
    const Vec3 center = center_of(tree_.triangles()[face]);
    const double gap = touching * std::sqrt(area_);
    double least = gap + std::abs(depths_[face].value_or(0));
    Beside found = Beside::nothing;
    tree_.boxes().search(grown(center, least), [&](uint32_t other) {
      if (!is_kept_[other]) return;
      const Vec3 away = center - nearest_on_triangle(tree_.triangles()[other], center);
      if (away.length() >= least) return;
      least = away.length();
      const bool is_over = least < 0.01 * gap || std::abs(away.dot(normals_[other])) > 0.8 * least;
      found = is_over ? Beside::over : Beside::near;
    });
    return found;
  }

  [[nodiscard]] bool rides_on_kept(std::span<const uint32_t> patch) const {
    const bool is_trinket = shell_areas_[shell_of(patch[0])] < trinket_share * area_;
    double tested = 0;
    double covered = 0;
    for (size_t i = 0; i < patch.size(); i += patch.size() / most_cover_tests + 1) {
      const Beside beside = beside_kept(patch[i]);
      if (is_trinket && beside != Beside::nothing) return true;
      tested += areas_[patch[i]];
      covered += beside == Beside::over ? areas_[patch[i]] : 0;
    }
    return covered >= covered_share * tested;
  }

  /// A face of the front may have no back, next to a slanted rim or over a dent.
  void keep_level_neighbours() {
    const SheetEdges edges(sheet_.faces);
    std::vector<Vec3> levels = normals_;  // of the face from which each was reached
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (const SharedEdge edge : edges) {
        for (size_t i = 0; i < 2 && edge.size() == 2; ++i) {
          const uint32_t from = edge[i].face;
          const uint32_t to = edge[1 - i].face;
          if (!is_kept_[from] || is_kept_[to] || depths_[to] ||
              normals_[to].dot(levels[from]) < 0.85)
            continue;
          is_kept_[to] = has_grown = true;
          levels[to] = levels[from];
        }
      }
    }
  }

  SingleLayer middle_of_kept() {
    SingleLayer layer{{sheet_.points, {}, sheet_.is_pinned}};
    std::vector<Vec3> normals(sheet_.points.size(), Vec3(0));
    std::vector<std::vector<double>> shell_depths(sheet_.points.size());
    std::vector<double> thicknesses;
    for (size_t face = 0; face < is_kept_.size(); ++face) {
      if (!is_kept_[face]) continue;
      layer.sheet.faces.push_back(sheet_.faces[face]);
      for (const uint32_t corner : sheet_.faces[face]) normals[corner] += normals_[face];
      if (const std::optional<double>& depth = depths_[face])
        shell_depths[shell_of(face)].push_back(*depth);
      thicknesses.push_back(std::abs(depths_[face].value_or(0)));
    }
    std::vector<double> depths;
    for (std::vector<double>& each : shell_depths) depths.push_back(median(std::move(each)));
    for (size_t i = 0; i < normals.size(); ++i)
      layer.sheet.points[i] -= normals[i].normalized() * (depths[shells_[i]] / 2);
    layer.thickness = median(std::move(thicknesses));
    tidy(layer.sheet);
    return layer;
  }

  ClothSheet sheet_;
  TriangleTree tree_;
  std::vector<uint32_t> shells_;  // of each point
  std::vector<double> shell_areas_;
  std::vector<bool> is_doubled_;
  std::vector<std::optional<double>> depths_;  // of each face, as are the next three
  std::vector<bool> is_kept_;
  std::vector<double> areas_;
  std::vector<Vec3> normals_;
  double area_ = 0;
};

struct Sewing {
  const ClothSheet& sheet;
  TriangleTree tree{triangles_of(sheet)};
  std::vector<uint32_t> panels = panels_of(sheet);
  std::vector<bool> is_border = border_of(sheet);
  double slit_gap = slit_share * spacing_of(sheet);

  /// The nearest corner of the nearest face within `gap`. That is a face of another panel, or one
  /// across a slit, which is what welding leaves of a seam whose two sides have different vertices.
  [[nodiscard]] std::optional<uint32_t> partner_of(uint32_t point, double gap) const {
    const Vec3& place = sheet.points[point];
    std::optional<uint32_t> found;
    tree.boxes().search(grown(place, gap), [&](uint32_t face) {
      const double distance = (place - nearest_on_triangle(tree.triangles()[face], place)).length();
      const uint32_t corner = std::ranges::min(
          sheet.faces[face], {}, [&](uint32_t i) { return (sheet.points[i] - place).length2(); });
      const bool is_across_slit =
          corner != point && is_border[point] && is_border[corner] && distance < slit_gap;
      if (distance >= gap || (panels[corner] == panels[point] && !is_across_slit)) return;
      gap = distance;
      found = corner;
    });
    return found;
  }
};

}  // namespace

SingleLayer single_layer(const Mesh& mesh) {
  return Layers(welded(mesh)).single();
}

double touching_gap(const ClothSheet& sheet) {
  return touching * std::sqrt(area_of(sheet));
}

void sew_panels(ClothSheet& sheet) {
  const Sewing sewing{sheet};
  const std::vector<uint32_t>& panels = sewing.panels;
  const std::vector<bool>& is_border = sewing.is_border;
  const size_t count = sheet.points.size();
  std::vector<bool> has_pin(count);
  for (size_t i = 0; i < count; ++i) has_pin[panels[i]] = has_pin[panels[i]] || sheet.is_pinned[i];
  const double size = std::sqrt(area_of(sheet));
  DisjointSets stitches(count);
  for (uint32_t i = 0; i < count; ++i) {
    if (!is_border[i] && has_pin[panels[i]]) continue;
    const double gap = size * (has_pin[panels[i]] || !is_border[i] ? seam_gap : touching);
    if (const auto other = sewing.partner_of(i, gap)) stitches.join(i, *other);
  }
  for (uint32_t i = 0; i < count; ++i) {
    if (!sheet.is_pinned[i]) continue;
    sheet.points[stitches.find(i)] = sheet.points[i];
    sheet.is_pinned[stitches.find(i)] = true;
  }
  for (Face& face : sheet.faces) {
    for (uint32_t& corner : face) corner = stitches.find(corner);
  }
  tidy(sheet);
}

}  // namespace vatbake::sim
