// Finds the parts of a human body among a skeleton's bones.
#pragma once

#include <map>

#include "sim/pose/rig.h"

namespace vatbake::sim {

/// Bones by part, such as "head" or "left_upper_arm". A finger's part is its first bone.
using BodyParts = std::map<std::string, size_t>;

/// Every part that a bone can be.
[[nodiscard]] std::vector<std::string> body_part_names();

/// From the bones' names, as Mixamo, VRM, Unreal, Rigify and Biped write them. The parts in `given`
/// are kept, and the hips and the chest are where the limbs meet.
[[nodiscard]] BodyParts body_parts_of(const Rig& rig, BodyParts given = {});

/// The parts that a humanoid must have, and that these lack or have in the wrong order.
[[nodiscard]] std::vector<std::string> missing_parts(const Rig& rig, const BodyParts& parts);

/// The words of a bone's name in lower case, without its namespace or its numbers.
[[nodiscard]] std::vector<std::string> words_of(const std::string& name);

}  // namespace vatbake::sim
