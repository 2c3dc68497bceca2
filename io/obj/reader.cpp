#include "io/obj/reader.h"

#include "io/assimp/reader.h"
#include "io/image/picture.h"
#include "io/obj/lines.h"
#include "io/obj/mtl.h"
#include "io/obj/text.h"

namespace vatbake::io {
namespace {

Material material_named(const std::string& name, std::span<const Surface> surfaces, Import& import,
                        Palette& palette) {
  const auto found = std::ranges::find(surfaces, name, &Surface::name);
  Surface surface = found == surfaces.end() ? Surface{name, Vec3(0.6)} : *found;
  for (LooseMap& map : surface.maps) map.file = import.sidecars.read(map.reference);
  return material_of(std::move(surface), import, palette);
}

}  // namespace

ModelFile read_obj(Import& import) {
  TidyObj tidy = tidy_obj(import.bytes, import.notes);
  import.bytes = std::move(tidy.text);
  ModelFile file = read_with_assimp(import);
  import.topology = hash_of(tidy.topology);
  file.origin.has_point_indices = true;
  std::vector<Surface> surfaces;
  for (const std::string& names : tidy.libraries)
    std::ranges::move(obj::read_libraries(names, import), std::back_inserter(surfaces));
  Palette& palette = file.model.palette;
  for (Material& material : palette.materials) {
    if (const std::optional<float> index = obj::number_in(material.name))
      material =
          material_named(checked_at(tidy.materials, *index, "material"), surfaces, import, palette);
  }
  for (Mesh& mesh : file.model.meshes) {
    for (auto& set : mesh.color_sets) std::ranges::transform(set, set.begin(), to_linear);
  }
  return file;
}

}  // namespace vatbake::io
