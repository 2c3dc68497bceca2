#include "io/obj/reader.h"

#include <bit>
#include <utility>

#include "io/assimp/reader.h"
#include "io/image/picture.h"
#include "io/obj/lines.h"
#include "io/obj/mtl.h"
#include "io/obj/text.h"
#include "io/os/crash.h"
#include "sim/core/parallel.h"

namespace vatbake::io {
namespace {

// Assimp reads on one thread, so a file of many objects is given to it in sections. It clears 16 MB
// for each, so they are few.
constexpr size_t least_section = 1 << 19;  // bytes
constexpr size_t most_sections = 16;

Material material_named(const std::string& name, std::span<const Surface> surfaces, Import& import,
                        Palette& palette) {
  const auto found = std::ranges::find(surfaces, name, &Surface::name);
  Surface surface = found == surfaces.end() ? Surface{name, Vec3(0.6)} : *found;
  for (LooseMap& map : surface.maps) map.file = import.sidecars.read(map.reference);
  return material_of(std::move(surface), import, palette);
}

/// Its triangles have material 0, which is Assimp's default, or 1 more than one of the file's.
ModelFile read_section(Import& import) {
  const CrashBlame blame(import.path);
  ModelFile file = read_with_assimp(import);
  import.bytes = {};
  std::vector<uint32_t> numbers;
  for (const Material& material : file.model.palette.materials)
    numbers.push_back(static_cast<uint32_t>(obj::number_in(material.name).value_or(-1) + 1));
  for (Mesh& mesh : file.model.meshes) {
    for (Triangle& triangle : mesh.triangles) triangle.material = numbers.at(triangle.material);
    for (auto& set : mesh.color_sets) std::ranges::transform(set, set.begin(), to_linear);
  }
  return file;
}

/// Every object is a child of the root, which is the first node.
void add_objects(Model from, Model& to) {
  for (Node& node : std::span(from.nodes).subspan(1)) {
    if (node.mesh) *node.mesh += to.meshes.size();
    to.nodes.push_back(std::move(node));
  }
  std::ranges::move(from.meshes, std::back_inserter(to.meshes));
}

ModelFile read_sections(std::vector<std::string> sections, Import& import) {
  std::vector<Import> imports;
  for (std::string& section : sections)
    imports.push_back(
        {std::move(section), import.path, import.extension, {}, import.notes, import.first_frames});
  std::vector<ModelFile> files(sections.size());
  parallel_for(files.size(), 1, [&](size_t i) { files[i] = read_section(imports[i]); });
  for (size_t i = 0; i < files.size(); ++i) {
    if (i > 0) add_objects(std::move(files[i].model), files[0].model);
    import.mended_values += imports[i].mended_values;
    import.skipped_lines += imports[i].skipped_lines;
    std::ranges::move(imports[i].triangulations, std::back_inserter(import.triangulations));
  }
  return std::move(files[0]);
}

}  // namespace

ModelFile read_obj(Import& import) {
  // A later frame finds each mesh's triangles by how many meshes came before it.
  const size_t most = import.first_frames.empty() ? most_sections : 1;
  const size_t sections =
      std::bit_floor(std::clamp<size_t>(import.bytes.size() / least_section, 1, most));
  TidyObj tidy = tidy_obj(std::exchange(import.bytes, {}), sections, import.notes);
  ModelFile file = read_sections(std::move(tidy.sections), import);
  import.topology = hash_of(tidy.topology);
  file.origin.has_point_indices = true;
  std::vector<Surface> surfaces;
  for (const std::string& names : tidy.libraries)
    std::ranges::move(obj::read_libraries(names, import), std::back_inserter(surfaces));
  Palette& palette = file.model.palette;
  palette.materials.resize(1);
  for (const std::string& name : tidy.materials)
    palette.materials.push_back(material_named(name, surfaces, import, palette));
  return file;
}

}  // namespace vatbake::io
