#include "bake/collapse/simulate.h"

#include "sim/core/names.h"
#include "sim/settings/codecs.h"

namespace vatbake::bake {
namespace {

sim::Substance substance_of(const Part& piece, MadeOf kind, std::span<const std::string> materials,
                            std::span<const PieceRule> rules) {
  sim::Substance substance{.density = traits_of(kind).density,
                           .grip = traits_of(kind).grip,
                           .made_of = kind,
                           .is_soft = kind == MadeOf::foliage};
  for (const PieceRule& rule : rules) {
    const auto is_named = [&](const Triangle& triangle) {
      return matches_any(rule.materials, materials[triangle.material]);
    };
    if (!matches_any(rule.names, piece.name) ||
        std::ranges::none_of(piece.mesh.triangles, is_named))
      continue;
    substance.density = rule.density.value_or(substance.density);
    if (rule.friction) substance.friction = rule.friction;
    if (rule.bounce) substance.bounce = rule.bounce;
  }
  return substance;
}

}  // namespace

Settings settings_of(PieceRule& rule) {
  using namespace codec;
  return {
      {"names", rule.names, patterns(), "The rule is for the pieces that have one of these names."},
      {"materials", rule.materials, patterns(),
       "The rule is for the pieces that show one of these materials."},
      {"density", rule.density, or_auto(number(1e-3, 1e3)),
       "How heavy these pieces are for their size, where stone is 1. Light ones are pushed "
       "aside, and carried by the wind."},
      {"friction", rule.friction, or_auto(number(0, 10)),
       "These pieces' coefficient of friction against other pieces."},
      {"bounce", rule.bounce, or_auto(number(0, 1)),
       "The share of an impact's speed that comes back. Of two pieces that meet, the higher "
       "counts."},
  };
}

std::vector<sim::Substance> substances_of(const Pieces& pieces, const std::vector<PieceRule>& rules,
                                          const std::string& inside_name, Notes& notes) {
  std::vector<std::string> materials;
  for (const Material& material : pieces.palette.materials) materials.push_back(material.name);
  if (pieces.cut) materials.push_back(inside_name);
  for (const PieceRule& rule : rules) {
    check_patterns("piece.names", rule.names, names_of(pieces.parts), notes);
    check_patterns("piece.materials", rule.materials, materials, notes);
  }
  std::vector<sim::Substance> substances;
  for (size_t i = 0; i < pieces.parts.size(); ++i)
    substances.push_back(substance_of(pieces.parts[i], pieces.made_of[i], materials, rules));
  return substances;
}

std::string StagedBuilding::key() const {
  return pieces.key() + bodies.key() + bonds.key() + substances.key() + scenery.key();
}

sim::Building StagedBuilding::building() const {
  return {
      *bodies, names_of(pieces->parts), *substances, bounds_of(pieces->parts), scenery->colliders,
      *bonds};
}

sim::Outcome simulate_pieces(const StagedBuilding& staged, const sim::CollapseSettings& settings,
                             const sim::RunOptions& options, Notes& notes,
                             const Progress& progress) {
  return sim::simulate(staged.building(), settings, options, notes, progress);
}

}  // namespace vatbake::bake
