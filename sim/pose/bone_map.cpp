#include "sim/pose/bone_map.h"

#include "sim/core/assert.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

std::optional<std::string> part_of(const BodyParts& parts, size_t bone) {
  for (const auto& [part, own] : parts) {
    if (own == bone) return part;
  }
  return std::nullopt;
}

/// The bones below `top`, down to `bottom`.
std::vector<size_t> bones_between(const Rig& rig, size_t top, size_t bottom) {
  std::vector<size_t> bones;
  for (size_t bone = bottom; bone != top && is_within(rig, bone, top); bone = *rig.parents[bone])
    bones.insert(bones.begin(), bone);
  return bones;
}

class PairList {
 public:
  PairList(const Rig& from, const Rig& to, const Both<BodyParts>& parts)
      : from_(from), to_(to), parts_(parts) {}

  /// The first pair for a bone of the target stands.
  void add(const BonePair& pair) { pairs_.try_emplace(pair.bone.to, pair); }

  void add_part(const std::string& part, const std::string& next = "", bool keeps_rest = false) {
    if (const auto bone = find(part)) add({*bone, find(next), keeps_rest});
  }

  /// A spine or a neck may have any number of bones. Each takes the one that is as far along.
  void add_run(const std::string& top_part, const std::string& bottom_part) {
    const auto top = find(top_part);
    const auto bottom = find(bottom_part);
    if (!top || !bottom) return;
    const std::vector<size_t> source = bones_between(from_, top->from, bottom->from);
    const std::vector<size_t> target = bones_between(to_, top->to, bottom->to);
    add({*bottom});
    for (size_t i = 0; i + 1 < target.size() && source.size() > 1; ++i)
      add({{source[(2 * i + 1) * (source.size() - 1) / (2 * target.size() - 2)], target[i]}});
  }

  void add_finger(const std::string& part) {
    for (std::optional<Both<size_t>> bone = find(part); bone;) {
      std::optional<Both<size_t>> next;
      if (from_.children[bone->from].size() == 1 && to_.children[bone->to].size() == 1)
        next = {from_.children[bone->from][0], to_.children[bone->to][0]};
      add({*bone, next});
      bone = next;
    }
  }

  [[nodiscard]] std::vector<BonePair> all() const {
    std::vector<BonePair> list;
    for (const auto& [bone, pair] : pairs_) list.push_back(pair);
    return list;
  }

 private:
  [[nodiscard]] std::optional<Both<size_t>> find(const std::string& part) const {
    if (!parts_.from.contains(part) || !parts_.to.contains(part)) return std::nullopt;
    return Both<size_t>{parts_.from.at(part), parts_.to.at(part)};
  }

  const Rig& from_;
  const Rig& to_;
  const Both<BodyParts>& parts_;
  std::map<size_t, BonePair> pairs_;
};

}  // namespace

Both<BodyParts> mapped_parts(const Rig& from, const Rig& to, std::span<const MappedBone> given) {
  const Both<BodyParts> guessed{body_parts_of(from), body_parts_of(to)};
  Both<BodyParts> fixed;
  for (const MappedBone& line : given) {
    Both<std::optional<size_t>> bone;
    if (!line.from.empty())
      bone.from = blaming("bone_map", [&] { return find_bone(from, line.from); });
    if (!line.to.empty()) bone.to = blaming("bone_map", [&] { return find_bone(to, line.to); });
    std::optional<std::string> part;
    if (line.part) part = body_part_names()[*line.part];
    if (!part && bone.from) part = part_of(guessed.from, *bone.from);
    if (!part && bone.to) part = part_of(guessed.to, *bone.to);
    if (part && bone.from) fixed.from[*part] = *bone.from;
    if (part && bone.to) fixed.to[*part] = *bone.to;
  }
  return {body_parts_of(from, fixed.from), body_parts_of(to, fixed.to)};
}

std::vector<BonePair> bone_pairs(const Rig& from, const Rig& to, const Both<BodyParts>& parts,
                                 std::span<const MappedBone> given) {
  VATBAKE_ASSERT(missing_parts(from, parts.from).empty() && missing_parts(to, parts.to).empty());
  PairList list(from, to, parts);
  list.add_part("hips");
  for (const std::string side : {"left_", "right_"}) {
    list.add_part(side + "shoulder");
    list.add_part(side + "upper_arm", side + "lower_arm");
    list.add_part(side + "lower_arm", side + "hand");
    list.add_part(side + "hand", side + "middle");
    list.add_part(side + "upper_leg", side + "lower_leg");
    list.add_part(side + "lower_leg", side + "foot");
    list.add_part(side + "foot", "", true);
    list.add_part(side + "toes", "", true);
    for (const char* finger : {"thumb", "index", "middle", "ring", "little"})
      list.add_finger(side + finger);
  }
  for (const MappedBone& line : given) {
    if (!line.from.empty() && !line.to.empty())
      list.add({{find_bone(from, line.from), find_bone(to, line.to)}});
  }
  list.add_run("hips", "chest");
  list.add_run("chest", "head");
  for (size_t bone = 0; bone < to.names.size(); ++bone) {
    const auto same = std::ranges::find(from.names, to.names[bone]);
    if (same != from.names.end() && to.is_bone[bone] && is_within(to, bone, parts.to.at("hips")))
      list.add({{static_cast<size_t>(same - from.names.begin()), bone}});
  }
  return list.all();
}

Settings settings_of(MappedBone& bone) {
  using namespace codec;
  return {
      {"from", bone.from, text(), "A bone of the file that has the clips."},
      {"to", bone.to, text(), "The bone of the model that is to play it."},
      {"part", bone.part, or_auto(one_of(body_part_names())),
       "The part of the body that these bones are. A finger's part is its first bone. By default "
       "it is guessed from either name."},
  };
}

Settings settings_of(RetargetSettings& retarget) {
  using namespace codec;
  const auto is_whole = [](const MappedBone& bone) {
    return bone.part ? !bone.from.empty() || !bone.to.empty()
                     : !bone.from.empty() && !bone.to.empty();
  };
  return {
      {"retarget", retarget.is_on, or_auto(boolean()),
       "Fits the clips of other files to the model's own bone names, proportions and rest pose. "
       "With false, their keys are copied by bone name. By default this is done for two humanoid "
       "skeletons that differ in their names, their bones' axes or the length of their legs."},
      Setting("bone_map", retarget.bones,
              list_of(such_that(table_of<MappedBone>(), "with two of those", is_whole)),
              "Pairs of bones for retargeting, where the guess from their names is wrong or "
              "missing.")
          .shown_as("[[bone_map]]\nfrom = \"LeftUpLeg\"\nto = \"Bone_12\""),
  };
}

}  // namespace vatbake::sim
