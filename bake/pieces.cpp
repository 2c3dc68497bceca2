#include "bake/pieces.h"

#include <algorithm>

#include "io/image.h"
#include "sim/fracture/split.h"
#include "sim/scene/limits.h"
#include "sim/scene/names.h"

namespace vatbake::bake {
namespace {

constexpr size_t fewest_taken_as_cut = 8;  // mesh nodes

// Bytes, while cutting.
constexpr double cut_per_piece = 30'000;
constexpr double cut_per_triangle = 2'000;

void choose_defaults(PieceSettings& settings, size_t nodes, Notes& notes) {
  if (settings.count || settings.split) return;
  if (nodes >= fewest_taken_as_cut) {
    settings.split = Split();
    notes.info(
        "taken_as_cut",
        fmt::format("Taking the {} mesh nodes as pieces. To fracture the model, add --pieces N.",
                    nodes),
        nodes);
  } else {
    settings.count = usual_piece_count;
    notes.info("taken_as_whole",
               fmt::format("Fracturing the {} into {} pieces. Set --pieces for another number, or "
                           "--split nodes if the model is already cut.",
                           counted(nodes, "mesh node"), usual_piece_count),
               nodes);
  }
}

std::vector<Part> split(std::vector<Part> parts, const Split& how) {
  if (how.by == Split::By::islands) return sim::split_islands(parts);
  if (how.by == Split::By::uv) return sim::split_by_uv(parts, how.uv_set);
  return parts;
}

/// Gives its index. What the job says of a material that the model has wins over the model.
uint32_t add_inside_material(const InsideMaterial& inside, Source& source) {
  auto& [materials, images] = source.palette;
  const auto index = static_cast<uint32_t>(
      std::ranges::find(materials, inside.name, &Material::name) - materials.begin());
  if (index == materials.size())
    materials.push_back({inside.name, inside.image ? Vec4f(1) : Vec4f(1, 0, 0, 1)});
  Material& material = materials[index];
  if (inside.color) material.base_color = Vec4f(Vec3f(*inside.color));
  if (!inside.image) return index;

  std::optional<Image> image =
      io::portable_image(inside.image->stem().string(), io::read_file(*inside.image));
  if (!image) {
    throw Error(Fault::input,
                "inside.image: {} is not an image that can be read. Save it as PNG or JPEG.",
                inside.image->string());
  }
  std::erase_if(material.maps, [](const TextureMap& map) { return map.slot == slot::base_color; });
  material.maps.push_back({std::string(slot::base_color), images.size()});
  images.push_back(std::move(*image));
  source.files.push_back(*inside.image);
  return index;
}

void check_paint(const sim::ScatterSettings& scatter, std::span<const Part> parts) {
  size_t sets = 0;
  for (const Part& part : parts) sets = std::max(sets, part.mesh.color_sets.size());
  if (scatter.paint == sim::Channel::none || scatter.paint_set < sets) return;
  throw Error(Fault::input,
              "has {}, so scatter.paint finds no set {}. Export its vertex colours, or change "
              "scatter.paint_set.",
              counted(sets, "colour set"), scatter.paint_set);
}

std::vector<sim::Block> blocks_of(std::vector<Part> parts, const PieceSettings& settings) {
  std::vector<sim::Block> blocks(1);
  for (Part& part : parts) {
    const bool is_kept = matches_any(settings.keep, part.name);
    if (is_kept || settings.split) blocks.push_back({.stays_whole = is_kept});
    (is_kept || settings.split ? blocks.back() : blocks[0]).parts.push_back(std::move(part));
  }
  if (blocks[0].parts.empty()) blocks.erase(blocks.begin());
  return blocks;
}

void cut(Source& source, const Job& job, PieceSettings settings, Notes& notes,
         const Progress& progress) {
  const size_t before = triangle_count(source.parts);
  check_memory(job, cut_per_piece * static_cast<double>(*settings.count) +
                        cut_per_triangle * static_cast<double>(before));
  check_patterns("keep", settings.keep, names_of(source.parts), notes);
  check_paint(settings.fracture.scatter, source.parts);
  settings.fracture.inside.material = add_inside_material(settings.inside, source);
  source.parts = sim::fracture(blocks_of(std::move(source.parts), settings), *settings.count,
                               settings.fracture, job.seed, notes, progress);
  const size_t after = triangle_count(source.parts);
  notes.info("fractured",
             fmt::format("Cut into {}: {} triangles before, and {} after.",
                         counted(source.parts.size(), "piece"), before, after),
             source.parts.size());
}

}  // namespace

Source make_pieces(Source source, const Job& job, PieceSettings settings, Notes& notes,
                   const Progress& progress) {
  choose_defaults(settings, source.parts.size(), notes);
  if (settings.split) source.parts = split(std::move(source.parts), *settings.split);
  if (settings.count) cut(source, job, settings, notes, progress);
  if (source.parts.empty())
    throw Error(Fault::input, "has no triangles of any size. Export it with its meshes.");
  enforce(piece_limit, source.parts.size());
  enforce(triangle_limit, triangle_count(source.parts));
  return source;
}

}  // namespace vatbake::bake
