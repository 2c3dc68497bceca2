#include "bake/inspect/inspect.h"

#include <algorithm>

#include "bake/job/source.h"
#include "sim/core/error.h"
#include "sim/fracture/split.h"
#include "sim/pose/rig.h"

namespace vatbake::bake {
namespace {

PartFacts facts_of(const Part& part) {
  PartFacts facts{.name = part.name,
                  .triangles = part.mesh.triangles.size(),
                  .bounds = bounds_of(part.mesh.positions)};
  for (const sim::Island& island : sim::islands_of(part.mesh)) {
    ++facts.shells;
    facts.open_shells += island.is_closed ? 0 : 1;
  }
  return facts;
}

std::optional<size_t> pieces_by_uv(std::span<const Part> parts, size_t set) {
  try {
    return sim::split_by_uv(parts, set).size();
  } catch (const Error&) {
    return std::nullopt;
  }
}

void add_animation(const Model& model, Inspection& found) {
  const sim::Rig rig = sim::rig_of(model);
  for (size_t i = 0; i < rig.names.size() && (!model.skins.empty() || model.meshes.empty()); ++i) {
    if (rig.is_bone[i])
      found.bones.push_back(
          {rig.names[i], rig.parents[i] ? rig.names[*rig.parents[i]] : "", tip_of(rig, i)});
  }
  for (const Clip& clip : model.clips) found.clips.push_back({clip.name, duration_of(clip)});
}

}  // namespace

Inspection inspect(const io::Path& path, const ImportSettings& settings, Notes& notes) {
  io::Inputs inputs;
  io::ModelFile file = io::read_model(path, settings.read, inputs, notes);
  select_meshes(file.model, settings, notes);
  const std::vector<Part> parts = parts_of(file.model);
  Inspection found{file.format, file.space, parts.empty() ? Box3(Vec3(0)) : bounds_of(parts),
                   file.model.nodes.size(), triangle_count(parts)};
  if (!parts.empty()) check_size(found.bounds, notes);
  for (const Part& part : parts) {
    const PartFacts& facts = found.parts.emplace_back(facts_of(part));
    found.vertices += part.mesh.positions.size();
    found.shells += facts.shells;
    found.open_shells += facts.open_shells;
    found.color_sets = std::max(found.color_sets, part.mesh.color_sets.size());
    found.has_tangents = found.has_tangents || !part.mesh.tangents.empty();
    while (found.uv_sets.size() < part.mesh.uv_sets.size())
      found.uv_sets.push_back(pieces_by_uv(parts, found.uv_sets.size()));
  }
  const Palette used = used_palette(file.model).palette;
  for (const Material& material : used.materials) found.materials.push_back(material.name);
  for (const Image& image : used.images) found.images.push_back(image.name);
  add_animation(file.model, found);
  return found;
}

}  // namespace vatbake::bake
