// Built as a game artist would: parts pushed into each other, with the faces that nobody sees left
// out, single sheets for the roof and the flag, and a second colour set painted where it is hit.
#include "io/image/picture.h"
#include "samples/samples.h"
#include "samples/shapes.h"
#include "sim/core/random.h"

namespace vatbake::samples {
namespace {

enum : uint32_t { masonry, trim, timber, tiles, cloth, bronze, shadow };

// Metres.
constexpr int sides = 8;
constexpr double shaft_top = 7.5;
constexpr double deck = 8.3;
constexpr double eaves = 10.9;
constexpr double peak = 13.4;
const Vec3 breach(1.4, 5, 1.4);

double shaft_radius(double y) {
  return mix(2.3, 1.9, y / shaft_top);
}

Mesh turned(Mesh mesh, double eighths) {
  return transformed(std::move(mesh), compose(Vec3(0), axis_angle({0, 1, 0}, eighths * pi / 4)));
}

/// Copies of `mesh`, modelled toward +Z, all round the tower.
Mesh repeated(const Mesh& mesh, int count, double first = 0) {
  Mesh all;
  for (int i = 0; i < count; ++i) append(all, turned(mesh, first + 1.0 * i * sides / count));
  return all;
}

/// A box with no back, to be pushed into the wall that faces +Z.
Mesh fixture(const Vec2& low, const Vec2& high, double proud, uint32_t material) {
  const double wall = shaft_radius(low.y) * std::cos(pi / sides);
  const Mesh lying =
      box({low.x, wall - 0.3, -high.y}, {high.x, wall + proud, -low.y}, material, Ends::top);
  return transformed(lying, compose(Vec3(0), axis_angle({1, 0, 0}, pi / 2)));
}

Mesh stonework() {
  std::vector<std::vector<Vec3>> rings;
  for (int level = 0; level <= 6; ++level) {
    const double y = shaft_top * level / 6;
    rings.push_back(ring(shaft_radius(y), y, sides));
  }
  rings.push_back(ring(2.55, deck - 0.2, sides));
  rings.push_back(ring(2.55, deck, sides));
  Mesh mesh = loft(rings, masonry, Ends::top);
  append(mesh, loft({ring(2.6, 0, sides), ring(2.6, 0.5, sides), ring(2.2, 0.8, sides)}, trim,
                    Ends::none));
  const auto buttress = [](double y, double reach) {
    return std::vector<Vec3>{{-0.3, y, 1.6}, {-0.3, y, reach}, {0.3, y, reach}, {0.3, y, 1.6}};
  };
  const Mesh prop =
      loft({buttress(0, 3), buttress(1.6, 2.8), buttress(3.2, 1.9)}, trim, Ends::none);
  append(mesh, repeated(prop, 4, 1));
  append(mesh,
         repeated(box({-0.6, deck - 0.1, 2}, {0.6, deck + 0.8, 2.4}, trim, Ends::top), sides));
  return mesh;
}

Mesh openings() {
  Mesh window = fixture({-0.45, 4.4}, {0.45, 5.8}, 0.08, trim);
  append(window, fixture({-0.25, 4.6}, {0.25, 5.6}, 0.1, shadow));
  Mesh mesh = repeated(window, 4);
  append(mesh, fixture({-0.75, 0.3}, {0.75, 2.9}, 0.3, trim));
  return mesh;
}

Mesh roof() {
  Mesh mesh = loft({ring(3.1, eaves, sides), ring(1.2, eaves + 1.1, sides), ring(0, peak, sides)},
                   tiles, Ends::none);
  const Mesh post = box({-0.12, deck - 0.1, 1.98}, {0.12, eaves + 0.5, 2.22}, timber, Ends::none);
  append(mesh, repeated(post, sides, 0.5));
  append(mesh, repeated(box({-0.95, eaves - 0.2, 1.85}, {0.95, eaves, 2.03}, timber), sides));
  append(mesh, box({-2, eaves - 0.15, -0.1}, {2, eaves + 0.05, 0.1}, timber));
  append(mesh, loft({ring(0.05, peak - 0.4, 6), ring(0.04, peak + 1.5, 6)}, timber, Ends::top));
  const auto hem = [](int step, double side) {
    return Vec3(0.35 * step, peak + 1.05 + side * (0.35 - 0.05 * step), 0.1 * std::sin(1.7 * step));
  };
  for (int step = 0; step < 5; ++step)
    add_polygon(mesh, {hem(step, -1), hem(step + 1, -1), hem(step + 1, 1), hem(step, 1)}, cloth);
  return mesh;
}

Mesh bell() {
  return loft({ring(0.5, eaves - 1.1, 12), ring(0.34, eaves - 0.85, 12),
               ring(0.26, eaves - 0.35, 12), ring(0.06, eaves - 0.15, 12)},
              bronze);
}

Part painted(std::string name, Mesh mesh) {
  mesh = tinted(std::move(mesh), Vec3(1));
  std::vector<Vec4f>& paint = mesh.color_sets.emplace_back();
  for (const Vec3& position : mesh.positions)
    paint.emplace_back((position - breach).length() < 1.7 ? 1 : 0, 0, 0, 1);
  return {std::move(name), std::move(mesh)};
}

/// A square metre of grey blocks in staggered courses, for a material to tint.
Image brick_courses(std::string name, int across, int down) {
  constexpr int size = 96;
  io::Picture picture{size, size};
  Random grain(1);
  for (int i = 0; i < size * size; ++i) {
    const int row = i / size * down / size;
    const int x = (i + row * size / across / 2) % size;
    const bool is_joint = x % (size / across) < 2 || i / size % (size / down) < 2;
    const double tone = is_joint ? 150 : Random(row, x * across / size).uniform(205, 245);
    const auto grey = static_cast<uint8_t>(tone + grain.uniform(-8, 8));
    picture.pixels.push_back({grey, grey, grey, 255});
  }
  return {std::move(name), "image/png", io::encode_png(picture)};
}

}  // namespace

Model watchtower() {
  const auto with_image = [](Material material, size_t image) {
    material.maps.push_back({std::string(slot::base_color), image});
    return material;
  };
  return model_of(
      {painted("tower", stonework()), painted("windows", openings()), painted("roof", roof()),
       painted("bell", bell()), painted("door", box({-0.55, 0.5, 2.4}, {0.55, 2.7, 2.48}, timber))},
      {{with_image({"masonry", {0.72F, 0.66F, 0.55F, 1}}, 0),
        {"trim", {0.42F, 0.39F, 0.34F, 1}},
        {"timber", {0.25F, 0.13F, 0.06F, 1}},
        with_image({"tiles", {0.13F, 0.27F, 0.42F, 1}}, 1),
        {.name = "cloth", .base_color{0.8F, 0.5F, 0.05F, 1}, .double_sided = true},
        {"bronze", {0.7F, 0.45F, 0.15F, 1}, 1, 0.4},
        {"shadow", {0.02F, 0.02F, 0.03F, 1}}},
       {brick_courses("blocks", 2, 3), brick_courses("tiles", 4, 4)}});
}

}  // namespace vatbake::samples
