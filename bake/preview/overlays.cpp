#include "bake/preview/overlays.h"

#include "bake/format/hooks.h"

namespace vatbake::bake {
namespace {

constexpr int circle_sides = 24;

Overlay sweep_overlay(const Manifest& manifest) {
  Overlay overlay{"Sweep box", {1, 0.68, 0.25}};
  for (size_t frame = 0; frame < manifest.layout.frames; ++frame) {
    Lines& lines = overlay.frames.emplace_back();
    for (const sim::SweepBox& box : manifest.backdrop.boxes) {
      const sim::BoxKey key = sim::box_at(box, static_cast<double>(frame) / manifest.fps)
                                  .value_or(sim::BoxKey{.size = Vec3(0)});
      add_box(lines, key.size, compose(key.position, from_euler(key.rotation)));
    }
  }
  return overlay;
}

Overlay bowl_overlay(const sim::Bowl& bowl, double ground_level) {
  constexpr int rings = 6;
  const sim::Ground ground = ground_of(bowl, ground_level);
  Lines lines;
  Lines inner(size_t{2} * circle_sides, ground.origin);
  for (int ring = 1; ring <= rings; ++ring) {
    const double radius = bowl.radius * ring / rings;
    Lines outer;
    add_circle(outer, radius,
               compose(ground.origin + Vec3(0, ground.curvature * radius * radius, 0)));
    lines.insert(lines.end(), outer.begin(), outer.end());
    for (size_t i = 0; i < outer.size(); i += 4) lines.insert(lines.end(), {inner[i], outer[i]});
    inner = outer;
  }
  return {"Bowl", {0.35, 0.75, 1}, {lines}};
}

/// Each is a ring that swells and is gone.
Overlay event_overlay(const Bake& bake, double size) {
  constexpr double life = 0.4;  // s
  Overlay overlay{"Events", {1, 0.9, 0.4}, std::vector<Lines>(bake.manifest.layout.frames), true};
  for (size_t frame = 0; frame < overlay.frames.size(); ++frame) {
    for (const Event& event : bake.events) {
      const double age = (static_cast<double>(frame) / bake.manifest.fps - event.time) / life;
      if (age >= 0 && age < 1)
        add_circle(overlay.frames[frame], size * (0.3 + event.strength) * (0.3 + age),
                   compose(event.position));
    }
  }
  return overlay;
}

Overlay socket_overlay(const Bake& bake, double size) {
  Overlay overlay{"Sockets", {1, 0.4, 0.9}, std::vector<Lines>(bake.manifest.layout.frames), true};
  for (size_t frame = 0; frame < overlay.frames.size(); ++frame) {
    for (const Socket& socket : bake.manifest.sockets)
      add_box(overlay.frames[frame], Vec3(size / 2), socket_at(bake, socket, frame).matrix());
  }
  return overlay;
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
  const sim::Backdrop& backdrop = bake.manifest.backdrop;
  std::vector<Overlay> overlays;
  if (!backdrop.boxes.empty()) overlays.push_back(sweep_overlay(bake.manifest));
  if (backdrop.bowl)
    overlays.push_back(bowl_overlay(*backdrop.bowl, backdrop.ground_level.value_or(0)));
  const double size = 0.06 * longest_side(bounds_of(bake.mesh.positions));
  if (!bake.events.empty()) overlays.push_back(event_overlay(bake, size));
  if (!bake.manifest.sockets.empty()) overlays.push_back(socket_overlay(bake, size));
  Lines lines;
  add_box(lines, bake.manifest.bounds.size(), compose(bake.manifest.bounds.center()));
  overlays.push_back({"Bounds", {0.55, 0.9, 0.55}, {lines}});
  return overlays;
}

}  // namespace vatbake::bake
