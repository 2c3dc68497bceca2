#include "bake/fracture/dress.h"

#include <set>

#include "bake/job/file_codecs.h"
#include "io/image/surface_colors.h"
#include "sim/core/limits.h"
#include "sim/core/names.h"
#include "sim/core/parallel.h"
#include "sim/fracture/detail/inside_colors.h"
#include "sim/fracture/detail/meshing.h"
#include "sim/fracture/detail/rough.h"

namespace vatbake::bake {
namespace {

constexpr double color_patch = 0.5;  // of a typical piece's side
constexpr float faint_edge = 0.1F;   // of the alpha of glass, for the faces of its cracks

bool is_used(const Pieces& pieces, uint32_t material) {
  return std::ranges::any_of(pieces.parts, [&](const Part& part) {
    return std::ranges::count(part.mesh.triangles, material, &Triangle::material) > 0;
  });
}

void paint(Palette& palette, size_t index, const DressSettings& settings,
           const std::optional<Image>& image) {
  Material& material = palette.materials[index];
  if (settings.color) material.base_color = Vec4f(Vec3f(*settings.color));
  if (!image) return;
  std::erase_if(material.maps, [](const TextureMap& map) { return map.slot == slot::base_color; });
  material.maps.push_back({std::string(slot::base_color), palette.images.size()});
  palette.images.push_back(*image);
}

/// Gives its index. One of the model's own is copied before it is changed, as the outside shows it.
uint32_t add_inside_material(Pieces& pieces, const DressSettings& settings,
                             const std::optional<Image>& image) {
  std::vector<Material>& materials = pieces.palette.materials;
  auto index = static_cast<uint32_t>(
      std::ranges::find(materials, settings.material, &Material::name) - materials.begin());
  if (index == materials.size()) {
    materials.push_back({settings.material});
  } else if ((settings.color || image) && is_used(pieces, index)) {
    materials.push_back(materials[std::exchange(index, materials.size())]);
    materials.back().name += "_inside";
  }
  paint(pieces.palette, index, settings, image);
  return index;
}

sim::InsideLook look_like_outside(sim::InsideLook look, const sim::ClosedShell& closed,
                                  const Mesh& source, const Palette& palette,
                                  const io::SurfaceColors& colors, double patch) {
  // Opaque cracks would show through an unbroken pane.
  const uint32_t own = source.triangles[closed.source].material;
  if (is_see_through(palette.materials[own])) {
    look.material = own;
    look.color = [](const Vec3&) { return Vec4f(1, 1, 1, faint_edge); };
    return look;
  }
  const auto outside = [&](const Mesh& mesh, const Triangle& triangle, const Vec3& weights) {
    return xyz(colors.at(mesh, triangle, weights));
  };
  look.color = [inside = sim::InsideColors(closed, source, outside, patch)](const Vec3& point) {
    return Vec4f(Vec3f(inside.at(point)));
  };
  return look;
}

}  // namespace

Settings settings_of(DressSettings& dress) {
  using namespace codec;
  return {
      {"rough", "--rough", dress.rough, number(0, 3),
       "How uneven cracks are: 0 is flat, and 1 is natural for the material. It adds triangles, "
       "and does not change the motion."},
      {"inside.material", dress.material, text(),
       "The name of the material of cut faces. If the model has one of that name, cut faces look "
       "like it."},
      {"inside.color", dress.color, or_auto(vec3(0, 1)),
       "One colour for all cut faces, in linear RGB. By default each takes the colour of the "
       "outside near it, a little darker and duller, as a vertex colour."},
      Setting("inside.image", dress.image, or_none(path()), "A tiling image for cut faces.")
          .unrecorded(),
      {"inside.uv_density", dress.uv_density, number(1e-4, 1e4),
       "How many times the image of cut faces repeats in a metre. More makes its grain finer."},
  };
}

std::optional<Image> read_inside_image(const std::optional<io::Path>& path, io::Inputs& inputs,
                                       Notes& /*notes*/) {
  if (!path) return std::nullopt;
  std::optional<Image> image = io::portable_image(path->stem().string(), inputs.read(*path));
  if (image) return image;
  throw Error(Fault::input,
              "inside.image: {} is not an image that can be read. Save it as PNG or JPEG.",
              path->string());
}

Dressed dress(Pieces pieces, const DressSettings& settings, const std::optional<Image>& image,
              uint64_t seed, Notes& notes) {
  if (!pieces.cut) {
    if (pieces.earlier_inside) paint(pieces.palette, *pieces.earlier_inside, settings, image);
    if (settings.rough > 0)
      notes.warn("nothing_to_roughen",
                 "--rough works on cracks that vatbake cuts, and this model came cut. Add --pieces "
                 "N to cut it further.");
    return {std::move(pieces.parts), std::move(pieces.palette)};
  }
  const sim::CutModel& cut = *pieces.cut;
  const uint32_t first_new = pieces.inside_material();
  const sim::InsideLook plain{add_inside_material(pieces, settings, image), settings.uv_density,
                              cut.bounds.center()};
  const bool follows_outside = plain.material == first_new && !settings.color && !image;

  std::vector<std::vector<sim::InsideLook>> looks;  // by block, and then by shell
  for (const sim::RepairedBlock& block : cut.blocks) looks.emplace_back(block.shells.size(), plain);
  if (follows_outside) {
    const io::SurfaceColors colors(pieces.palette);
    const double patch =
        std::max(color_patch * sim::typical_side(cut), 0.02 * longest_side(cut.bounds));
    parallel_for(looks.size(), 1, [&](size_t i) {
      const sim::RepairedBlock& block = cut.blocks[i];
      parallel_for(block.shells.size(), 4, [&](size_t k) {
        looks[i][k] = look_like_outside(plain, block.shells[k], block.source->mesh, pieces.palette,
                                        colors, patch);
      });
    });
  }

  const auto rough = settings.rough > 0 ? sim::roughened(cut, settings.rough, seed)
                                        : std::vector<std::vector<sim::Fragment>>();
  parallel_for(cut.pieces.size(), 4, [&](size_t i) {
    const sim::CutPiece& piece = cut.pieces[i];
    pieces.parts[i].mesh = mesh_of_piece(rough.empty() ? piece.fragments : rough[i],
                                         cut.blocks[piece.block].source->mesh, looks[piece.block]);
  });
  std::set<const sim::BlockSource*> sources;
  size_t before = 0;
  for (const sim::RepairedBlock& block : cut.blocks)
    before += sources.insert(block.source.get()).second ? block.source->mesh.triangles.size() : 0;
  enforce(triangle_limit, triangle_count(pieces.parts));
  notes.info(
      "fractured",
      fmt::format("Cut into {}: {} triangles before, and {} after.",
                  counted(pieces.parts.size(), "piece"), before, triangle_count(pieces.parts)),
      pieces.parts.size());
  return {std::move(pieces.parts), std::move(pieces.palette)};
}

}  // namespace vatbake::bake
