#include "sim/fracture/repair/winding.h"

#include <algorithm>

namespace vatbake::sim {
namespace {

bool disagree(const Shell& shell, uint32_t edge, EdgeId twin) {
  return twin && shell.start_of(edge) == shell.start_of(twin.index);
}

Twins agreeing(const Shell& shell, Twins twins) {
  for (uint32_t edge = 0; edge < twins.size(); ++edge) {
    if (disagree(shell, edge, twins[edge])) twins[edge] = {};
  }
  return twins;
}

/// Two sound parts can share an edge by chance. A patch that is really wound wrongly disagrees
/// with its neighbours along most of its rim. So do a decal and its wall, but they lie flat.
void part_chance_meetings(const Shell& shell, Twins& twins) {
  const Twins sound = agreeing(shell, twins);
  std::vector<bool> is_suspect(shell.facets.size());
  for (const std::vector<uint32_t>& patch : connected_triangles(sound)) {
    double lead = 0;  // m, of the rim that disagrees over the rim that is open
    for (const uint32_t edge : edges_of(patch)) {
      if (sound[edge]) continue;
      const bool clashes = twins[edge] && !is_fold(shell, edge, twins[edge].index);
      lead += clashes ? shell.length_of(edge) : -shell.length_of(edge);
    }
    for (const uint32_t facet : patch) is_suspect[facet] = lead > 0;
  }
  for (uint32_t edge = 0; edge < twins.size(); ++edge) {
    if (twins[edge] != sound[edge] && !is_suspect[edge / 3] && !is_suspect[twins[edge].index / 3])
      twins[edge] = {};
  }
}

std::vector<bool> facets_to_turn(const Shell& shell, const Twins& twins) {
  std::vector<bool> turns(shell.facets.size());
  std::vector<bool> is_reached(shell.facets.size());
  for (uint32_t seed = 0; seed < shell.facets.size(); ++seed) {
    if (is_reached[seed]) continue;
    is_reached[seed] = true;
    std::vector surface{seed};
    double lead = 0;  // m², of what is to turn over what is not
    for (size_t i = 0; i < surface.size(); ++i) {
      const uint32_t facet = surface[i];
      lead += shell.area_of(shell.facets[facet]).length() * (turns[facet] ? 1 : -1);
      for (uint32_t edge = 3 * facet; edge < 3 * facet + 3; ++edge) {
        if (!twins[edge] || is_reached[twins[edge].index / 3]) continue;
        const uint32_t other = surface.emplace_back(twins[edge].index / 3);
        is_reached[other] = true;
        turns[other] = turns[facet] != disagree(shell, edge, twins[edge]);
      }
    }
    for (const uint32_t facet : surface) turns[facet] = turns[facet] != (lead > 0);
  }
  return turns;
}

}  // namespace

size_t wind_alike(Shell& shell, Twins& twins) {
  part_chance_meetings(shell, twins);
  const std::vector<bool> turns = facets_to_turn(shell, twins);
  // Turning a facet over swaps its first and last edges.
  const auto renumbered = [&](uint32_t edge) {
    return turns[edge / 3] ? edge / 3 * 3 + 2 - edge % 3 : edge;
  };
  Twins turned_twins(twins.size());
  for (uint32_t edge = 0; edge < twins.size(); ++edge) {
    if (twins[edge]) turned_twins[renumbered(edge)] = EdgeId(renumbered(twins[edge].index));
  }
  for (size_t i = 0; i < turns.size(); ++i) {
    if (turns[i]) turn_over(shell.facets[i]);
  }
  twins = agreeing(shell, std::move(turned_twins));
  return static_cast<size_t>(std::count(turns.begin(), turns.end(), true));
}

}  // namespace vatbake::sim
