#include "sim/fracture/made_of/guess.h"

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/fracture/shell/form.h"
#include "sim/geometry/distance.h"

namespace vatbake::sim {
namespace {

constexpr double beam_like = 4;  // times as long as wide

struct Vocabulary {
  MadeOf kind;
  std::string_view
      words;  // with spaces between; a word in a name may go on after one that ends in *
};

/// Words for what something is made of. Earlier ones win, so "stone_brick" is brick.
constexpr std::array<Vocabulary, 6> substances{{
    {MadeOf::glass, "glass* pane panes glazing crystal* mirror* ice"},
    {MadeOf::metal,
     "metal* iron* steel* brass bronze copper chrome alumin* tin gold silver rust* hoop* hinge* "
     "nail*"},
    {MadeOf::foliage,
     "leaf* leaves foliage bush* canopy needle* hedge* grass* ivy thatch* straw hay"},
    {MadeOf::brick, "brick*"},
    {MadeOf::wood,
     "wood* timber* plank* beam* bark trunk* branch* log logs oak pine plywood lumber"},
    {MadeOf::stone,
     "stone* rock* plaster* concrete* cement* marble granite stucco tile* slate* clay ceramic*"},
}};

/// Words for things that are usually made of one thing.
constexpr std::array<Vocabulary, 3> objects{{
    {MadeOf::glass, "bottle* jar"},
    {MadeOf::metal, "bell pipe* chain* anvil* cage* grate* railing*"},
    {MadeOf::wood,
     "barrel* keg* crate* fence* door* frame* table* chair* bench* cart* ladder* pallet* shel* "
     "tree*"},
}};

/// "RoofTiles_Red2" has "roof", "tiles" and "red".
std::vector<std::string> words_in(std::string_view name) {
  std::vector<std::string> words(1);
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_upper = name[i] >= 'A' && name[i] <= 'Z';
    if (!is_lower(name[i]) && (!is_upper || (i > 0 && is_lower(name[i - 1])))) words.emplace_back();
    if (is_upper || is_lower(name[i])) words.back() += lower_case(name.substr(i, 1));
  }
  return words;
}

bool has_word(std::string_view name, std::string_view patterns) {
  const std::vector<std::string> words = words_in(name);
  while (!patterns.empty()) {
    const std::string_view pattern = patterns.substr(0, patterns.find(' '));
    if (std::ranges::any_of(words, [&](const std::string& word) { return matches(pattern, word); }))
      return true;
    patterns.remove_prefix(std::min(pattern.size() + 1, patterns.size()));
  }
  return false;
}

std::optional<MadeOf> kind_named(std::string_view name, std::span<const Vocabulary> vocabularies) {
  for (const auto& [kind, words] : vocabularies) {
    if (has_word(name, words)) return kind;
  }
  return std::nullopt;
}

/// A thin, round band: all of it lies near one circle. With `may_be_disc`, only its rim need do.
bool is_hoop(const Shell& shell, bool may_be_disc) {
  const Form form = form_of(shell);
  return std::ranges::any_of(form.axes, [&](const Vec3& axis) {
    Box3 span;  // x is the distance from the axis, and y that along it
    for (const Facet& facet : shell.facets) {
      const bool is_end = std::abs(shell.area_of(facet).normalized().dot(axis)) > 0.8;
      if (facet.surface.kind != Surface::Kind::outside || (may_be_disc && is_end)) continue;
      const TrianglePoints corners = shell.corners_of(facet);
      for (const Vec3& point : {corners[0], center_of(corners)}) {
        const Vec3 from = point - form.center;
        span.extendBy(Vec3(from.cross(axis).length(), from.dot(axis), 0));
      }
    }
    return !span.isEmpty() && span.min.x > 0.78 * span.max.x && span.size().y < 0.45 * span.max.x;
  });
}

uint32_t main_triangle(const ClosedShell& closed, const BlockSource& source) {
  std::map<uint32_t, std::pair<double, uint32_t>> by_material;  // the area, and one triangle
  for (const Facet& facet : closed.shell.facets) {
    if (facet.surface.kind != Surface::Kind::outside) continue;
    auto& [area, triangle] = by_material[source.mesh.triangles[facet.surface.source].material];
    area += closed.shell.area_of(facet).length();
    triangle = facet.surface.source;
  }
  if (by_material.empty()) return closed.source;
  return std::ranges::max_element(by_material, {}, [](const auto& each) { return each.second; })
      ->second.second;
}

}  // namespace

std::optional<MadeOfGuesser::Guess> MadeOfGuesser::from_material(const Material& material) {
  if (const auto kind = kind_named(material.name, substances)) return Guess{*kind, "its name"};
  const bool lets_light_through =
      is_see_through(material) ||
      material.other_json.find("KHR_materials_transmission") != std::string::npos;
  if (lets_light_through) return Guess{MadeOf::glass, "its transparency"};
  return std::nullopt;
}

/// The first rule that applies.
MadeOfGuesser::Guess MadeOfGuesser::guess_at(const Shell& shell, const std::string& node,
                                             const Material& material) {
  const Form form = form_of(shell);
  const bool is_long = form.size.x > beam_like * std::max(form.size.y, form.size.z);
  const bool is_plump = volume_of(shell) > 0.25 * form.box_volume() && !is_long && !form.is_flat();
  const bool is_pane = form.is_flat() && volume_of(shell) > 0.7 * form.box_volume() && !is_long;
  const std::optional<MadeOf> object = kind_named(node + " " + material.name, objects);
  const std::optional<Guess> named = from_material(material);
  // Artists reuse a grey "stone" for the hoops of a barrel.
  if (object == MadeOf::wood && (!named || named->kind == MadeOf::stone) &&
      is_hoop(shell, named.has_value()))
    return {MadeOf::metal, "its shape: a hoop"};
  if (named) return *named;
  if (const auto kind = kind_named(node, substances)) return {*kind, "its node's name"};
  if (has_word(material.name, "window*") || (has_word(node, "window*") && is_pane))
    return {is_long ? MadeOf::wood : MadeOf::glass, "its name and shape: a window"};
  if (has_word(node, "window*")) return {MadeOf::wood, "its name and shape: a window's frame"};
  if (has_word(node, "tree* plant* shrub*") &&
      (is_plump || material.alpha_mode != "OPAQUE" || has_word(material.name, "green*")))
    return {MadeOf::foliage, "its name and shape: a tree's crown"};
  if (object) return {*object, "its name"};
  if (is_long) return {MadeOf::wood, "its shape: a beam or a plank"};
  return {MadeOf::stone, "nothing in particular"};
}

MadeOf MadeOfGuesser::decide(const Shell& shell, const std::string& node,
                             const Material& material) {
  if (const std::optional<MadeOf> given = settings_.kind_of(node, material.name)) return *given;
  const Guess guess = guess_at(shell, node, material);
  ++guesses_[{material.name, guess.kind, guess.reason}];
  return guess.kind;
}

std::vector<uint8_t> MadeOfGuesser::separations(const BlockSource& source) const {
  std::vector<uint8_t> numbers(source.mesh.triangles.size());
  std::map<std::pair<size_t, uint32_t>, MadeOf> known;  // by part and material
  for (uint32_t i = 0; i < numbers.size() && !settings_.rules.empty(); ++i) {
    const size_t part = source.part_of(i);
    const auto [entry, is_new] = known.try_emplace({part, source.mesh.triangles[i].material});
    MadeOf& kind = entry->second;
    if (is_new) {
      const Material& material = palette_.materials[entry->first.second];
      const std::optional<Guess> guess = from_material(material);
      kind = settings_.kind_of(source.part_names[part], material.name)
                 .value_or(guess ? guess->kind : MadeOf::stone);
    }
    // Beams that are only painted on a wall, or bricks on plaster, stay part of that wall.
    const bool is_walling = kind == MadeOf::stone || kind == MadeOf::brick || kind == MadeOf::wood;
    numbers[i] = is_walling ? 0 : static_cast<uint8_t>(kind);
  }
  return numbers;
}

void MadeOfGuesser::decide(std::span<ClosedShell> shells, const BlockSource& source) {
  for (ClosedShell& closed : shells) {
    if (settings_.rules.empty()) return;
    const uint32_t triangle = main_triangle(closed, source);
    closed.made_of = decide(closed.shell, source.part_names[source.part_of(triangle)],
                            palette_.materials[source.mesh.triangles[triangle].material]);
  }
}

MadeOf MadeOfGuesser::decide(const Part& piece) {
  if (settings_.rules.empty() || piece.mesh.triangles.empty()) return MadeOf::stone;
  ClosedShell closed{{piece.mesh.positions}};
  for (uint32_t i = 0; i < piece.mesh.triangles.size(); ++i)
    closed.shell.facets.push_back({piece.mesh.triangles[i].corners, {.source = i}});
  decide(std::span(&closed, 1), {piece.mesh, {piece.name}, {piece.mesh.triangles.size()}});
  return closed.made_of;
}

void MadeOfGuesser::report(Notes& notes) const {
  for (const auto& [guess, count] : guesses_) {
    const auto& [material, kind, reason] = guess;
    notes.info("guessed_made_of",
               fmt::format("Taking {} of \"{}\" as {}, from {}.", counted(count, "shell"), material,
                           traits_of(kind).name, reason),
               count);
  }
}

}  // namespace vatbake::sim
