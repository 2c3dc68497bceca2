#include "bake/fracture/inside.h"

#include "bake/job/file_codecs.h"
#include "io/image/picture.h"

namespace vatbake::bake {
namespace {

/// Gives the inside's triangles their material, and their UVs their density.
void dress_mesh(Mesh& mesh, uint32_t blank, uint32_t material, double uv_density) {
  std::vector<bool> is_scaled(mesh.positions.size());
  for (Triangle& triangle : mesh.triangles) {
    if (triangle.material != blank) continue;
    triangle.material = material;
    for (const uint32_t corner : triangle.corners) {
      if (!is_scaled[corner]) mesh.uv_sets[0][corner] *= static_cast<float>(uv_density);
      is_scaled[corner] = true;
    }
  }
}

}  // namespace

Settings settings_of(InsideSettings& inside) {
  using namespace codec;
  return {
      {"inside.material", inside.material, text(),
       "The name of the material of cut faces. If the model has one of that name, it is used."},
      {"inside.color", inside.color, or_auto(vec3(0, 1)),
       "The colour of cut faces, in linear RGB. By default red, so that mistakes show, or white if "
       "there is an image."},
      Setting("inside.image", inside.image, or_none(path()), "A tiling image for cut faces.")
          .unrecorded(),
      {"inside.uv_density", inside.uv_density, number(1e-4, 1e4),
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

Pieces dress(Pieces pieces, const InsideSettings& inside, const std::optional<Image>& image) {
  if (!pieces.inside_material) return pieces;
  auto& [materials, images] = pieces.palette;
  const uint32_t blank = *pieces.inside_material;
  materials[blank] = {inside.material, image ? Vec4f(1) : Vec4f(1, 0, 0, 1)};
  const auto index = static_cast<uint32_t>(
      std::ranges::find(materials, inside.material, &Material::name) - materials.begin());
  for (Part& piece : pieces.parts) dress_mesh(piece.mesh, blank, index, inside.uv_density);

  Material& material = materials[index];
  if (inside.color) material.base_color = Vec4f(Vec3f(*inside.color));
  if (!image) return pieces;
  std::erase_if(material.maps, [](const TextureMap& map) { return map.slot == slot::base_color; });
  material.maps.push_back({std::string(slot::base_color), images.size()});
  images.push_back(*image);
  return pieces;
}

}  // namespace vatbake::bake
