#include "bake/preview/overlays.h"

namespace vatbake::bake {
namespace {

constexpr int circle_sides = 24;

Overlay sweep_overlay(const Manifest& manifest) {
  Overlay overlay{"Sweep box", {1, 0.68, 0.25}};
  for (size_t frame = 0; frame < manifest.layout.frames; ++frame) {
    Lines& lines = overlay.frames.emplace_back();
    for (const sim::SweepBox& box : manifest.stage.boxes) {
      const sim::BoxKey key = sim::box_at(box, static_cast<double>(frame) / manifest.fps)
                                  .value_or(sim::BoxKey{.size = Vec3(0)});
      add_box(lines, key.size, compose(key.position, from_euler(key.rotation)));
    }
  }
  return overlay;
}

Overlay bowl_overlay(const sim::BowlSettings& bowl, double ground_level) {
  constexpr int rings = 6;
  const sim::Floor floor = sim::floor_of(bowl, ground_level);
  Lines lines;
  Lines inner(size_t{2} * circle_sides, floor.bottom);
  for (int ring = 1; ring <= rings; ++ring) {
    const double radius = *bowl.radius * ring / rings;
    Lines outer;
    add_circle(outer, radius,
               compose(floor.bottom + Vec3(0, floor.curvature * radius * radius, 0)));
    lines.insert(lines.end(), outer.begin(), outer.end());
    for (size_t i = 0; i < outer.size(); i += 4) lines.insert(lines.end(), {inner[i], outer[i]});
    inner = outer;
  }
  return {"Bowl", {0.35, 0.75, 1}, {lines}};
}

}  // namespace

void add_box(Lines& lines, const Vec3& size, const Mat4& placed) {
  const auto corner = [&](int bits) {
    return (Vec3(bits & 1, bits >> 1 & 1, bits >> 2) - Vec3(0.5)) * size * placed;
  };
  for (int from = 0; from < 8; ++from) {
    for (const int axis : {1, 2, 4}) {
      if ((from & axis) == 0) lines.insert(lines.end(), {corner(from), corner(from | axis)});
    }
  }
}

void add_circle(Lines& lines, double radius, const Mat4& placed) {
  for (int i = 0; i < circle_sides; ++i) {
    for (const double angle : {2 * pi * i / circle_sides, 2 * pi * (i + 1) / circle_sides})
      lines.push_back(Vec3(std::cos(angle), 0, std::sin(angle)) * radius * placed);
  }
}

std::vector<Overlay> overlays_of(const Bake& bake) {
  const Stage& stage = bake.manifest.stage;
  std::vector<Overlay> overlays;
  if (!stage.boxes.empty()) overlays.push_back(sweep_overlay(bake.manifest));
  if (stage.bowl) overlays.push_back(bowl_overlay(*stage.bowl, stage.ground_level.value_or(0)));
  Lines lines;
  add_box(lines, bake.manifest.bounds.size(), compose(bake.manifest.bounds.center()));
  overlays.push_back({"Bounds", {0.55, 0.9, 0.55}, {lines}});
  return overlays;
}

}  // namespace vatbake::bake
