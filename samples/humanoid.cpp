#include "samples/humanoid.h"

#include "samples/shapes.h"

namespace vatbake::samples {
namespace {

constexpr double leg = 0.86;  // m, from hip to ankle

void add_trunk(Figure& figure) {
  figure.bone("root", "", Vec3(0));
  figure.bone("hips", "root", {0, 0.98, 0});
  figure.bone("spine", "hips", {0, 1.1, 0});
  figure.bone("chest", "spine", {0, 1.27, 0});
  figure.bone("head", "chest", {0, 1.55, 0});
  figure.limb("hips", {0, 0.9, 0}, {0, 1.09, 0}, {0.16, 0.15}, leather, 0.75);
  figure.limb("spine", {0, 1.09, 0}, {0, 1.28, 0}, {0.135, 0.155}, cloth, 0.75);
  figure.limb("chest", {0, 1.27, 0}, {0, 1.48, 0}, {0.165, 0.19}, steel, 0.68);
  figure.limb("head", {0, 1.5, 0}, {0, 1.6, 0}, {0.045, 0.045}, skin);
  figure.limb("head", {0, 1.59, 0.01}, {0, 1.73, 0.01}, {0.08, 0.095}, skin);
  figure.limb("head", {0, 1.7, -0.005}, {0, 1.79, -0.005}, {0.108, 0.085}, hair);
  figure.attach("head", box({-0.012, 1.64, 0.09}, {0.012, 1.675, 0.115}, skin));
}

void add_limbs(Figure& figure, const Side& side) {
  const auto add = [&](const std::string& name, const std::string& parent, const Vec3& from,
                       const Vec3& to, const Vec2& radii, Paint paint) {
    figure.bone(name + side.suffix, parent, from);
    figure.limb(name + side.suffix, from, to, radii, paint);
  };
  add("arm", "chest", side(0.24, 1.45, 0), side(0.26, 1.17, 0), {0.055, 0.045}, skin);
  add("forearm", "arm" + side.suffix, side(0.26, 1.17, 0), side(0.27, 0.92, 0), {0.045, 0.03},
      skin);
  add("hand", "forearm" + side.suffix, side(0.27, 0.92, 0), side(0.27, 0.82, 0), {0.035, 0.04},
      leather);
  add("thigh", "hips", side(0.09, 0.94, 0), side(0.1, 0.51, 0.01), {0.082, 0.06}, cloth);
  add("shin", "thigh" + side.suffix, side(0.1, 0.51, 0.01), side(0.1, 0.08, 0), {0.06, 0.042},
      leather);
  figure.bone("foot" + side.suffix, "shin" + side.suffix, side(0.1, 0.08, 0));
  figure.attach("foot" + side.suffix,
                transformed(box({-0.045, 0, -0.06}, {0.045, 0.075, 0.18}, leather),
                            compose(side(0.1, 0, 0))));
}

void idle(double share, const Figure::Setter& set) {
  const double breath = std::sin(2 * pi * share);
  crouch(set, 8 + 2 * breath, {0, 5 * std::cos(2 * pi * share), 0});
  set("chest", {-2 * breath, 0, 0}, Vec3(0));
  set("head", {2 * breath, 22 * breath * breath * breath, 0}, Vec3(0));
  for (const Side& side : sides) {
    set("arm" + side.suffix, side.turn(3 * breath, 0, 14), Vec3(0));
    set("forearm" + side.suffix, {-40 - 4 * breath, 0, 0}, Vec3(0));
  }
}

void run(double share, const Figure::Setter& set) {
  const double stride = 2 * pi * share;
  set("hips", {8, -9 * std::sin(stride), 0}, {0, -0.03 - 0.035 * std::cos(2 * stride), 0});
  set("chest", {4, 20 * std::sin(stride), 0}, Vec3(0));
  set("head", {-8, -10 * std::sin(stride), 0}, Vec3(0));
  for (const Side& side : sides) {
    const double forward = side.sign * std::sin(stride);
    set("thigh" + side.suffix, {-22 - 38 * forward, 0, 0}, Vec3(0));
    set("shin" + side.suffix, {55 + 42 * side.sign * std::cos(stride + 0.5), 0, 0}, Vec3(0));
    set("foot" + side.suffix, {-5 - 12 * forward, 0, 0}, Vec3(0));
    set("arm" + side.suffix, side.turn(34 * forward, 0, 18), Vec3(0));
    set("forearm" + side.suffix, {-75 + 12 * forward, 0, 0}, Vec3(0));
  }
}

}  // namespace

void crouch(const Figure::Setter& set, double degrees, const Vec3& hip_turn) {
  set("hips", hip_turn, {0, leg * (std::cos(degrees * degree) - 1), 0});
  for (const Side& side : sides) {
    set("thigh" + side.suffix, {-degrees, 0, 0}, Vec3(0));
    set("shin" + side.suffix, {2 * degrees, 0, 0}, Vec3(0));
    set("foot" + side.suffix, {-degrees, 0, 0}, Vec3(0));
  }
}

void dress(Model& model, const std::string& name, const std::string& bone, Mesh mesh,
           const Vec3f& color) {
  std::vector<Material>& materials = model.palette.materials;
  for (Triangle& triangle : mesh.triangles)
    triangle.material += static_cast<uint32_t>(materials.size());
  materials.push_back(
      {.name = name, .base_color = {color.x, color.y, color.z, 1}, .double_sided = true});
  materials.push_back(
      {.name = "trim", .base_color = materials[gold].base_color, .double_sided = true});
  const auto parent =
      static_cast<size_t>(std::ranges::find(model.nodes, bone, &Node::name) - model.nodes.begin());
  model.nodes.push_back(
      {name, parent, world_transforms(model)[parent].inverse(), model.meshes.size()});
  model.meshes.push_back(std::move(mesh));
}

Figure humanoid() {
  Figure figure({{"skin", {0.62, 0.36, 0.24, 1}},
                 {"cloth", {0.05, 0.16, 0.3, 1}},
                 {"leather", {0.16, 0.08, 0.04, 1}},
                 {"steel", {0.48, 0.52, 0.58, 1}},
                 {"gold", {0.9, 0.58, 0.08, 1}},
                 {"hair", {0.5, 0.07, 0.02, 1}}});
  add_trunk(figure);
  for (const Side& side : sides) add_limbs(figure, side);
  figure.clip("idle", 3, idle);
  figure.clip("run", 0.7, run);
  return figure;
}

}  // namespace vatbake::samples
