#include "sim/cloth/garment.h"

#include <numeric>
#include <utility>

#include "sim/cloth/body/hulls.h"
#include "sim/cloth/proxy/layers.h"
#include "sim/cloth/proxy/pins.h"
#include "sim/cloth/proxy/remesh.h"
#include "sim/cloth/proxy/subdivide.h"
#include "sim/cloth/select.h"
#include "sim/core/limits.h"
#include "sim/core/names.h"

namespace vatbake::sim {
namespace {

constexpr size_t fewest_usual_points = 400;
constexpr size_t most_usual_points = 5000;
constexpr double deepest_tuck = 0.3;  // from the pins, as a share of the cloth's size
constexpr double unpainted = 0.004;   // one step of an 8-bit colour

bool uses_paint(const GarmentSettings& settings) {
  return std::ranges::count(settings.pins, Pin::paint) > 0 || settings.distance_channel;
}

void prepare_mesh(Model& model, size_t index, const GarmentSettings& settings, Notes& notes) {
  Node& node = model.nodes[index];
  Mesh& mesh = model.meshes[node.mesh.value()];
  if (uses_paint(settings) && settings.paint_set >= mesh.color_sets.size()) {
    throw Error(Fault::input,
                "\"{}\" has no set {} of vertex colours. Export it with its paint, or change "
                "paint.set.",
                node.name, settings.paint_set);
  }
  if (!mesh.morph_offsets.empty()) {
    notes.warn("dropped_morphs",
               fmt::format("The morph targets of \"{}\" are left out, as it is cloth.", node.name));
    for (Clip& clip : model.clips) {
      std::erase_if(clip.tracks, [&](const Track& track) {
        return track.node == index && track.property == Property::morph;
      });
    }
  }
  morph(mesh, std::exchange(node.morph_weights, {}));
  mesh.dual_quaternion_sets.clear();
  enforce({2 * vertex_limit.most, "triangles of cloth", "Lower subdivide, or reduce the mesh"},
          mesh.triangles.size() << (2 * settings.subdivisions));
  for (int i = 0; i < settings.subdivisions; ++i) mesh = subdivided(std::move(mesh));
}

/// Reads the cloth's paint at any place near it.
struct PaintReader {
  const Mesh& mesh;
  const TriangleTree& tree;
  size_t set;

  [[nodiscard]] double at(const Vec3& place, PaintChannel channel) const {
    const Foot foot = foot_of(tree, place);
    return blend(mesh.color_sets[set], mesh.triangles[foot.triangle],
                 foot.weights)[static_cast<int>(channel)];
  }
};

void pin_by_paint(ClothSheet& sheet, const PaintReader& paint, const GarmentSettings& settings) {
  const bool has_pins = std::ranges::count(settings.pins, Pin::paint) > 0;
  for (size_t i = 0; i < sheet.points.size(); ++i) {
    if ((has_pins && paint.at(sheet.points[i], settings.pin_channel) > 0.5) ||
        (settings.distance_channel &&
         paint.at(sheet.points[i], *settings.distance_channel) < unpainted))
      sheet.is_pinned[i] = true;
  }
}

size_t pin_count(const ClothSheet& sheet) {
  return static_cast<size_t>(std::count(sheet.is_pinned.begin(), sheet.is_pinned.end(), true));
}

void add_pins(Garment& garment, const GarmentSettings& settings, const TriangleTree& body,
              Notes& notes) {
  ClothSheet& sheet = garment.sheet;
  const auto pin_skin = [&] {
    return !body.triangles().empty() &&
           pin_where_it_meets(sheet, body, !garment.model.skins.empty(), garment.thickness);
  };
  for (const Pin pin : settings.pins) {
    if (pin == Pin::top) pin_side(sheet, {0, 1, 0}, settings.pin_width);
    if (pin == Pin::left) pin_side(sheet, {-1, 0, 0}, settings.pin_width);
    if (pin == Pin::right) pin_side(sheet, {1, 0, 0}, settings.pin_width);
    if (pin == Pin::skin) pin_skin();
  }
  if (!settings.pins.empty() || pin_count(sheet) > 0) return;
  const bool meets = pin_skin();
  if (!meets) pin_side(sheet, {0, 1, 0}, settings.pin_width);
  notes.info("chose_pins",
             fmt::format("Pinning the cloth {}. Set pin to hold it elsewhere.",
                         meets ? "where it meets the rest of the model" : "along its top"));
}

void check_pins(const ClothSheet& sheet, const GarmentSettings& settings, Notes& notes) {
  if (pin_count(sheet) == sheet.points.size()) {
    throw Error(Fault::input,
                "every vertex of the cloth is pinned, so nothing can move. Pin another side, lower "
                "pin_width, or paint less of it.");
  }
  if (std::ranges::count(settings.pins, Pin::none) > 0) return;
  if (pin_count(sheet) == 0) {
    throw Error(Fault::input,
                "no vertex of the cloth is pinned, as it meets no other mesh or has no paint over "
                "a half. Set pin to top, left or right, or to none to let it fall.");
  }
  const auto loose = static_cast<size_t>(std::ranges::count_if(
      paths_to_pins(sheet), [](const PinPath& path) { return std::isinf(path.length); }));
  if (loose > 0) {
    notes.warn("loose_cloth",
               fmt::format("{} of the cloth's {} simulated vertices hang from no pin, and will "
                           "fall. Pin them, or join them to the rest.",
                           loose, sheet.points.size()),
               loose);
  }
}

/// Drops faces with no area, and sorts the points along the sheet, so that near ones stay near.
void finish_sheet(ClothSheet& sheet) {
  const double least = 1e-4 * area_of(sheet) / static_cast<double>(sheet.faces.size());
  std::erase_if(sheet.faces, [&](const Face& face) {
    return area_vector(corners_of(sheet.points, face)).length() < least;
  });
  tidy(sheet);
  const auto axis = static_cast<int>(bounds_of(sheet.points).majorAxis());
  std::vector<uint32_t> order(sheet.points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t i) { return sheet.points[i][axis]; });
  reorder(sheet, order);
  std::ranges::stable_sort(sheet.faces, {},
                           [](const Face& face) { return std::ranges::min(face); });
}

void make_proxy(Garment& garment, const GarmentSettings& settings, const PaintReader& paint,
                const TriangleTree& body, Notes& notes) {
  SingleLayer layer = single_layer(garment.visible.mesh);
  ClothSheet& sheet = garment.sheet = std::move(layer.sheet);
  garment.thickness = layer.thickness;
  if (!(area_of(sheet) > 0))
    throw Error(Fault::input,
                "the cloth has no surface. Pick a mesh that is a sheet, thin or thick.");
  const size_t own = sheet.points.size();
  const size_t wanted =
      settings.proxy_points.value_or(std::clamp(own, fewest_usual_points, most_usual_points));
  const double spacing =
      wanted == own ? spacing_of(sheet) : std::sqrt(area_of(sheet) / static_cast<double>(wanted));
  refine(sheet, spacing);
  if (uses_paint(settings)) pin_by_paint(sheet, paint, settings);
  add_pins(garment, settings, body, notes);
  coarsen(sheet, spacing, own > wanted ? wanted : sheet.points.size());
  sew_panels(sheet);
  finish_sheet(sheet);
  check_pins(sheet, settings, notes);
}

/// Cloth that no clip moves, on a body that moves, takes its weights from the nearest skin.
void follow_body(Garment& garment, const MovingSurface& body, const TriangleTree& tree) {
  const auto moves = [&](size_t node) {
    return garment.model.nodes[node].skin || driver_of(garment.model, node);
  };
  if (garment.model.skins.empty() || tree.triangles().empty() ||
      std::ranges::any_of(garment.nodes, moves))
    return;
  const ClothSheet& sheet = garment.sheet;
  bool is_worn = false;
  for (size_t i = 0; i < sheet.points.size() && !is_worn; ++i)
    is_worn =
        sheet.is_pinned[i] && tree.nearest(sheet.points[i]).distance < 2 * touching_gap(sheet);
  for (size_t i = 0; is_worn && i < garment.visible.movers.size(); ++i)
    garment.visible.movers[i] = movers_at(body, foot_of(tree, garment.visible.mesh.positions[i]));
}

void bind_points(Garment& garment, const GarmentSettings& settings, const PaintReader& paint) {
  std::vector<double> holds(garment.model.nodes.size());
  for (size_t i = 0; i < garment.sheet.points.size(); ++i) {
    const Vec3& place = garment.sheet.points[i];
    garment.movers.push_back(movers_at(garment.visible, foot_of(paint.tree, place)));
    for (const auto& [node, weight] : garment.movers.back())
      holds[node] += garment.sheet.is_pinned[i] ? weight : 1e-6 * weight;
    if (!settings.max_distance) continue;
    garment.max_distances.push_back(
        *settings.max_distance *
        (settings.distance_channel ? paint.at(place, *settings.distance_channel) : 1));
  }
  garment.anchor = static_cast<size_t>(std::ranges::max_element(holds) - holds.begin());
}

/// Cloth that runs from its pins through a part that moves with it is tucked in, as under a collar
/// or a belt. It has no way out, so it is pinned there.
void pin_tucked(Garment& garment) {
  ClothSheet& sheet = garment.sheet;
  const auto is_covered = [&](size_t point) {
    return std::ranges::any_of(garment.body, [&](const Obstacle& hull) {
      return clearance(hull, sheet.points[point]).distance < 0 &&
             driver_of(garment.model, hull.node.value()) ==
                 driver_of(garment.model, garment.movers[point][0].joint);
    });
  };
  const std::vector<PinPath> paths = paths_to_pins(sheet);
  const std::vector<std::vector<uint32_t>> faces = faces_at_points(sheet);
  const double reach = deepest_tuck * std::sqrt(area_of(sheet));
  std::vector<uint32_t> order(paths.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t i) { return paths[i].length; });
  const auto has_pin = [&](uint32_t face) {
    return std::ranges::any_of(sheet.faces[face], [&](uint32_t i) { return sheet.is_pinned[i]; });
  };
  for (const uint32_t i : order) {
    if (paths[i].length < reach && std::ranges::any_of(faces[i], has_pin) && is_covered(i))
      sheet.is_pinned[i] = true;
  }
}

/// A limb that is modelled through the cloth would hook it and drag it into the first pose.
void mark_piercing_limbs(Garment& garment) {
  const Model& model = garment.model;
  const std::vector<Mat4> world = world_transforms(model);
  const TriangleTree cloth(triangles_of(garment.sheet));
  const auto crosses = [&](const Vec3& from, const Vec3& to) {
    if (from == to) return false;
    const std::optional<Hit> hit = cloth.first_hit(from, (to - from).normalized());
    return hit && hit->distance < (to - from).length();
  };
  std::vector<bool> pierces(model.nodes.size());
  for (const Obstacle& hull : garment.body) {
    const size_t node = hull.node.value();
    if (driver_of(model, node) == driver_of(model, garment.anchor)) continue;
    const Vec3 joint = world[node].translation();
    const std::optional<size_t>& parent = model.nodes[node].parent;
    const bool is_on_limb = parent && std::ranges::count(garment.body, parent, &Obstacle::node) > 0;
    if (crosses(joint, hull.bounds.center()) ||
        (is_on_limb && crosses(world[*parent].translation(), joint)))
      pierces[node] = true;
  }
  for (size_t node = 0; node < pierces.size(); ++node) {
    const std::optional<size_t>& parent = model.nodes[node].parent;
    if (parent && pierces[*parent]) pierces[node] = true;
  }
  for (Obstacle& hull : garment.body) hull.pierces = pierces[hull.node.value()];
}

void fit_body(Garment& garment, std::span<const size_t> nodes, const TriangleTree& tree,
              Notes& notes) {
  const ClothSheet& sheet = garment.sheet;
  std::vector<Vec3> outside;
  std::vector<size_t> inside;
  const double deep = 0.4 * touching_gap(sheet);
  for (size_t i = 0; i < sheet.points.size(); ++i) {
    if (sheet.is_pinned[i]) continue;
    const Hit hit = tree.nearest(sheet.points[i]);
    const bool is_in = winding_of(tree.hits(sheet.points[i], slant)) > 0 &&
                       winding_of(tree.hits(sheet.points[i], -slant)) > 0;
    if (!is_in) outside.push_back(sheet.points[i]);
    if (is_in && hit.distance > deep) inside.push_back(i);
  }
  const Box3 bounds = bounds_of(sheet.points);
  const bool stays_near = garment.model.clips.empty() && pin_count(sheet) > 0;
  garment.body = fit_hulls(garment.model, nodes, outside,
                           grown(bounds, stays_near ? bounds.size().length() : 1e30));
  pin_tucked(garment);
  mark_piercing_limbs(garment);
  std::erase_if(inside, [&](size_t i) { return sheet.is_pinned[i]; });
  if (inside.empty()) return;
  notes.info("starts_inside",
             fmt::format("{} of the cloth's {} simulated vertices start inside the body. They are "
                         "pushed out before each clip starts.",
                         inside.size(), sheet.points.size()),
             inside.size());
}

void drop_paint(Garment& garment, size_t set) {
  const auto drop = [&](Mesh& mesh) {
    mesh.color_sets.erase(mesh.color_sets.begin() + static_cast<std::ptrdiff_t>(set));
  };
  drop(garment.visible.mesh);
  for (const size_t node : garment.nodes)
    drop(garment.model.meshes[garment.model.nodes[node].mesh.value()]);
}

}  // namespace

Garment make_garment(Model model, const GarmentSettings& settings, Notes& notes) {
  if (settings.distance_channel && !settings.max_distance)
    throw Error(Fault::usage, "paint.max_distance multiplies max_distance. Set that too.");
  Garment garment{std::move(model)};
  garment.nodes = select_cloth(garment.model, settings, notes);
  for (const size_t node : garment.nodes) prepare_mesh(garment.model, node, settings, notes);
  garment.visible = surface_of(garment.model, garment.nodes);
  const std::vector<size_t> body_nodes = select_body(garment.model, garment.nodes, settings, notes);
  const MovingSurface body = surface_of(garment.model, body_nodes);
  const TriangleTree body_tree(triangles_of(body.mesh));
  const TriangleTree cloth_tree(triangles_of(garment.visible.mesh));
  const PaintReader paint{garment.visible.mesh, cloth_tree, settings.paint_set};

  make_proxy(garment, settings, paint, body_tree, notes);
  follow_body(garment, body, body_tree);
  bind_points(garment, settings, paint);
  if (settings.collides_with_body && !body_nodes.empty())
    fit_body(garment, body_nodes, body_tree, notes);
  if (uses_paint(settings)) drop_paint(garment, settings.paint_set);
  const Box3 bounds = bounds_of(body.mesh.positions);
  garment.stands_on_ground = !bounds.isEmpty() && std::abs(bounds.min.y) < 0.02 * bounds.size().y &&
                             bounds_of(garment.sheet.points).min.y > -0.02 * bounds.size().y;
  return garment;
}

}  // namespace vatbake::sim
