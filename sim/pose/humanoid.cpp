#include "sim/pose/humanoid.h"

#include "sim/core/names.h"

namespace vatbake::sim {
namespace {

struct PartNames {
  std::string_view part;
  std::array<std::string_view, 6> spellings;  // in lower case, with no side, number or prefix
};

constexpr std::array<PartNames, 13> sided_parts{{
    {"shoulder", {"shoulder", "clavicle", "collar"}},
    {"upper_arm", {"upperarm", "arm", "uparm"}},
    {"lower_arm", {"lowerarm", "forearm", "elbow"}},
    {"hand", {"hand", "wrist"}},
    {"upper_leg", {"upperleg", "upleg", "thigh"}},
    {"lower_leg", {"lowerleg", "leg", "calf", "shin", "knee"}},
    {"foot", {"foot", "ankle"}},
    {"toes", {"toes", "toe", "ball"}},
    {"thumb", {"thumb", "handthumb", "thumbmetacarpal", "thumbproximal"}},
    {"index", {"index", "handindex", "findex", "indexproximal"}},
    {"middle", {"middle", "handmiddle", "fmiddle", "middleproximal"}},
    {"ring", {"ring", "handring", "fring", "ringproximal"}},
    {"little", {"little", "pinky", "handpinky", "fpinky", "littleproximal"}},
}};
constexpr std::array<std::string_view, 9> filler_words{"def", "mixamorig", "j",        "bip", "c",
                                                       "b",   "cc",        "armature", "base"};
constexpr std::array<const char*, 2> side_names{"left_", "right_"};

/// The part that a name stands for, or nothing.
std::string part_named(const std::string& name) {
  std::string side;
  std::string rest;
  for (const std::string& word : words_of(name)) {
    if (word == "l" || word == "left" || word == "r" || word == "right") {
      side = side_names[word[0] == 'l' ? 0 : 1];
    } else if (std::ranges::count(filler_words, word) == 0) {
      rest += word;
    }
  }
  if (side.empty() || rest.empty()) return rest == "head" ? rest : "";
  for (const auto& [part, spellings] : sided_parts) {
    if (std::ranges::count(spellings, rest) > 0) return side + std::string(part);
  }
  return {};
}

/// The lowest bone that has all of these parts at or below it.
std::optional<size_t> fork_of(const Rig& rig, const BodyParts& parts,
                              const std::vector<std::string>& names) {
  if (!std::ranges::all_of(names, [&](const std::string& name) { return parts.contains(name); }))
    return std::nullopt;
  std::optional<size_t> fork = parts.at(names[0]);
  for (const std::string& name : names) {
    while (fork && !is_within(rig, parts.at(name), *fork)) fork = rig.parents[*fork];
  }
  return fork;
}

/// Fingers with unknown names are told apart by their distance from the thumb.
void add_unnamed_fingers(const Rig& rig, const std::string& side, BodyParts& parts) {
  if (!parts.contains(side + "thumb") || !parts.contains(side + "hand")) return;
  const size_t thumb = parts.at(side + "thumb");
  std::vector<size_t> fingers;
  for (const size_t finger : rig.children[parts.at(side + "hand")]) {
    if (!is_within(rig, thumb, finger) && !rig.children[finger].empty() &&
        !rig.skin[finger].isEmpty())
      fingers.push_back(finger);
  }
  std::ranges::sort(fingers, {},
                    [&](size_t finger) { return seen_from(rig, thumb, finger).length(); });
  const std::array names{"index", "middle", "ring", "little"};
  for (size_t i = 0; i < std::min(fingers.size(), names.size()); ++i) {
    if (std::ranges::none_of(
            parts, [&](const auto& part) { return is_within(rig, part.second, fingers[i]); }))
      parts.try_emplace(side + names[i], fingers[i]);
  }
}

}  // namespace

std::vector<std::string> words_of(const std::string& name) {
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const std::string bare = " " + name.substr(name.find_last_of(":|") + 1) + " ";
  std::vector<std::string> words;
  for (size_t i = 1; i + 1 < bare.size(); ++i) {
    if (!is_upper(bare[i]) && !is_lower(bare[i])) continue;
    const bool goes_on = is_lower(bare[i]) ? is_lower(bare[i - 1]) || is_upper(bare[i - 1])
                                           : is_upper(bare[i - 1]) && !is_lower(bare[i + 1]);
    (goes_on ? words.back() : words.emplace_back()) += lower_case(bare.substr(i, 1));
  }
  return words;
}

std::vector<std::string> body_part_names() {
  std::vector<std::string> names{"hips", "chest", "head"};
  for (const std::string side : side_names) {
    for (const PartNames& each : sided_parts) names.push_back(side + std::string(each.part));
  }
  return names;
}

BodyParts body_parts_of(const Rig& rig, BodyParts given) {
  BodyParts parts = std::move(given);
  for (size_t bone = 0; bone < rig.names.size(); ++bone) {
    const std::string part = part_named(rig.names[bone]);
    const bool is_taken =
        std::ranges::any_of(parts, [&](const auto& other) { return other.second == bone; });
    if (rig.is_bone[bone] && !part.empty() && !is_taken) parts.try_emplace(part, bone);
  }
  for (const std::string side : side_names) add_unnamed_fingers(rig, side, parts);
  if (const auto chest = fork_of(rig, parts, {"left_upper_arm", "right_upper_arm"}))
    parts.try_emplace("chest", *chest);
  if (const auto hips = fork_of(rig, parts, {"left_upper_leg", "right_upper_leg", "chest"}))
    parts.try_emplace("hips", *hips);
  return parts;
}

std::vector<std::string> missing_parts(const Rig& rig, const BodyParts& parts) {
  std::vector<std::string> missing;
  for (const std::string side : side_names) {
    for (const std::string part : {"upper_arm", "lower_arm", "upper_leg", "lower_leg", "foot"}) {
      const auto bone = parts.find(side + part);
      const auto upper = parts.find(side + "upper" + part.substr(std::min<size_t>(5, part.size())));
      if (bone == parts.end() ||
          (upper != parts.end() && !is_within(rig, bone->second, upper->second)))
        missing.push_back(side + part);
    }
  }
  if (missing.empty() && !parts.contains("hips")) missing.emplace_back("hips");
  return missing;
}

}  // namespace vatbake::sim
