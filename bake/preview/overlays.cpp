#include "bake/preview/overlays.h"

#include "bake/format/hooks.h"

namespace vatbake::bake {
namespace {

constexpr int circle_sides = 24;
constexpr double marker_life = 0.4;  // s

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

void add_sphere(Lines& lines, const Vec3& center, double radius) {
  for (const Vec3& turn : {Vec3(0), Vec3(pi / 2, 0, 0), Vec3(0, 0, pi / 2)})
    add_circle(lines, radius, compose(center, from_euler(turn)));
}

Overlay sphere_overlay(const Manifest& manifest) {
  Overlay overlay{
      "Sweep spheres", {1, 0.68, 0.25}, std::vector<Lines>(manifest.layout.frames), true};
  for (size_t frame = 0; frame < overlay.frames.size(); ++frame) {
    for (const sim::SweepSphere& sphere : manifest.backdrop.spheres) {
      const double age = static_cast<double>(frame) / manifest.fps - sphere.start;
      if (age >= 0 && age < sphere.duration + marker_life)
        add_sphere(overlay.frames[frame], sphere.center,
                   sphere.radius * (age < sphere.duration ? age / sphere.duration : 1));
    }
  }
  return overlay;
}

/// Each shows its reach round the time that it goes off. One that takes in the whole model would
/// only be in the way, so then they are hidden at first.
Overlay blast_overlay(const Manifest& manifest, double model_size) {
  Overlay overlay{"Blasts", {1, 0.35, 0.25}, std::vector<Lines>(manifest.layout.frames), true};
  for (const sim::SweepSphere& blast : manifest.backdrop.blasts) {
    overlay.shown = overlay.shown && blast.radius < model_size;
    overlay.marks.push_back(blast.start * manifest.fps);
    for (size_t frame = 0; frame < overlay.frames.size(); ++frame) {
      if (std::abs(static_cast<double>(frame) / manifest.fps - blast.start) < marker_life)
        add_sphere(overlay.frames[frame], blast.center, blast.radius);
    }
  }
  return overlay;
}

/// A release is a box, an impact a ring, a crack a cross, and a trail a dash along its way.
void add_marker(Lines& lines, const Event& event, double size) {
  const Vec3& at = event.position;
  if (event.kind == EventKind::release) add_box(lines, Vec3(size), compose(at));
  if (event.kind == EventKind::impact) add_circle(lines, size, compose(at));
  if (event.kind == EventKind::trail)
    lines.insert(lines.end(), {at, at + event.velocity.normalized() * size});
  if (event.kind != EventKind::crack) return;
  for (const Vec3& arm : {Vec3(size, 0, 0), Vec3(0, size, 0), Vec3(0, 0, size)})
    lines.insert(lines.end(), {at - arm / 2, at + arm / 2});
}

/// One for each kind that there is. A marker swells and is gone. With dust, they are hidden at
/// first.
void add_event_overlays(const Bake& bake, double size, std::vector<Overlay>& overlays) {
  std::array<Overlay, event_kind_names.size()> kinds{{{"Releases", {0.4, 0.8, 1}},
                                                      {"Impacts", {1, 0.9, 0.3}},
                                                      {"Cracks", {1, 0.5, 0.8}},
                                                      {"Trails", {0.6, 1, 0.6}}}};
  for (const Event& event : bake.events) {
    Overlay& overlay = kinds.at(static_cast<size_t>(event.kind));
    overlay.shown = event.size == 0;
    overlay.marks.push_back(event.time * bake.manifest.fps);
    overlay.frames.resize(bake.manifest.layout.frames);
    for (size_t frame = 0; frame < overlay.frames.size(); ++frame) {
      const double age =
          (static_cast<double>(frame) / bake.manifest.fps - event.time) / marker_life;
      if (age >= 0 && age < 1)
        add_marker(overlay.frames[frame], event, size * (0.5 + event.strength) * (0.5 + age));
    }
  }
  std::ranges::copy_if(kinds, std::back_inserter(overlays),
                       [](const Overlay& each) { return !each.marks.empty(); });
}

Overlay hull_overlay(const Rubble& rubble) {
  Lines lines;
  for (const Mesh& hull : rubble.hulls) {
    for (const auto& [a, b, c] : triangles_of(hull)) lines.insert(lines.end(), {a, b, b, c, c, a});
  }
  return {"Rubble's hulls", {0.4, 1, 0.8}, {lines}};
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
  const double model_size = longest_side(bounds_of(bake.mesh.positions));
  const double size = 0.06 * model_size;
  if (!backdrop.spheres.empty()) overlays.push_back(sphere_overlay(bake.manifest));
  if (!backdrop.blasts.empty()) overlays.push_back(blast_overlay(bake.manifest, model_size));
  add_event_overlays(bake, size, overlays);
  if (!bake.rubble.hulls.empty()) overlays.push_back(hull_overlay(bake.rubble));
  if (!bake.manifest.sockets.empty()) overlays.push_back(socket_overlay(bake, size));
  Lines lines;
  add_box(lines, bake.manifest.bounds.size(), compose(bake.manifest.bounds.center()));
  overlays.push_back({"Bounds", {0.55, 0.9, 0.55}, {lines}});
  return overlays;
}

}  // namespace vatbake::bake
