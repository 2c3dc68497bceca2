// Says which bone of one humanoid skeleton plays which bone of another.
#pragma once

#include "sim/pose/humanoid.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

/// One line of a bone map that is written by hand. Any one field may be left out.
struct MappedBone {
  std::optional<size_t> part;  // an index into `body_part_names`
  std::string from;            // in the file with the clips
  std::string to;              // in the model
};

struct RetargetSettings {
  std::optional<bool> is_on;  // by default, if the skeletons are humanoids that differ
  std::vector<MappedBone> bones;
};

[[nodiscard]] Settings settings_of(MappedBone& bone);
[[nodiscard]] Settings settings_of(RetargetSettings& retarget);

/// The same thing in each of the two skeletons.
template <class T>
struct Both {
  T from;
  T to;
};

struct BonePair {
  Both<size_t> bone;
  std::optional<Both<size_t>> next;  // if the bone is to point at this in both skeletons alike
  bool keeps_rest = false;           // a foot is flat at rest, however its leg is posed
};

/// The guessed parts of both skeletons, corrected by hand.
[[nodiscard]] Both<BodyParts> mapped_parts(const Rig& from, const Rig& to,
                                           std::span<const MappedBone> given);

/// In order of the target's bone. Both must have every part that a humanoid needs.
[[nodiscard]] std::vector<BonePair> bone_pairs(const Rig& from, const Rig& to,
                                               const Both<BodyParts>& parts,
                                               std::span<const MappedBone> given);

}  // namespace vatbake::sim
