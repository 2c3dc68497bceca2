#include "sim/fracture/detail/inside_colors.h"

#include <map>

#include "sim/geometry/distance.h"

namespace vatbake::sim {
namespace {

constexpr double brightness = 0.68;
constexpr double saturation = 0.8;
constexpr double hue_steps = 5;  // colours in one step of each channel's root count as one
constexpr size_t patches_heard = 4;

using GridPlace = std::array<int, 3>;

GridPlace place_of(const Vec3& scaled) {
  return {static_cast<int>(std::floor(scaled.x)), static_cast<int>(std::floor(scaled.y)),
          static_cast<int>(std::floor(scaled.z))};
}

GridPlace hue_of(const Vec3& color) {
  return place_of(Vec3(std::sqrt(color.x), std::sqrt(color.y), std::sqrt(color.z)) * hue_steps);
}

template <class Visit>
void for_each_sample(const TrianglePoints& corners, double spacing, Visit visit) {
  const auto [longest, halves] = halves_of(corners);
  if (longest <= spacing) return visit(center_of(corners), area_vector(corners).length());
  for (const TrianglePoints& half : halves) for_each_sample(half, spacing, visit);
}

Vec3 as_broken(const Vec3& color) {
  const double luminance = color.dot({0.2126, 0.7152, 0.0722});
  return mix(Vec3(luminance), color, saturation) * brightness;
}

}  // namespace

InsideColors::InsideColors(const ClosedShell& closed, const Mesh& source,
                           const OutsideColor& outside, double patch) {
  const Vec3 corner = bounds_of(closed.shell.points).min;
  std::map<GridPlace, std::map<GridPlace, Patch>> sums;  // by place, and then by hue
  for (const Facet& facet : closed.shell.facets) {
    if (facet.surface.kind != Surface::Kind::outside) continue;
    const Triangle& triangle = source.triangles[facet.surface.source];
    for_each_sample(closed.shell.corners_of(facet), patch / 2, [&](const Vec3& point, double area) {
      const Vec3 color =
          outside(source, triangle, barycentric(corners_of(source, triangle), point));
      Patch& sum = sums[place_of((point - corner) / patch)]
                       .try_emplace(hue_of(color), Patch{Vec3(0), Vec3(0)})
                       .first->second;
      sum = {sum.center + point * area, sum.color + color * area, sum.area + area};
    });
  }
  for (const auto& [place, by_hue] : sums) {
    const Patch& main = std::ranges::max_element(by_hue, {}, [](const auto& each) {
                          return each.second.area;
                        })->second;
    if (main.area > 0)
      patches_.push_back({main.center / main.area, main.color / main.area, main.area});
  }
  if (patches_.empty())
    patches_.push_back(
        {corner, outside(source, source.triangles[closed.source], Vec3(1.0 / 3)), 1});
  std::vector<Vec3> centers;
  for (const Patch& each : patches_) centers.push_back(each.center);
  tree_.emplace(std::move(centers));
}

Vec3 InsideColors::at(const Vec3& point) const {
  const std::vector<uint32_t> near = tree_->nearest(point, patches_heard);
  const uint32_t best = *std::ranges::max_element(near, {}, [&](uint32_t i) {
    return patches_[i].area /
           ((patches_[i].center - point).length2() + 0.1 * patches_[near[0]].area);
  });
  return as_broken(patches_[best].color);
}

}  // namespace vatbake::sim
