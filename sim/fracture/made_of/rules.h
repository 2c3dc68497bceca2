// What the job says that each material or node is made of.
#pragma once

#include "sim/scene/made_of.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

struct MadeOfRule {
  std::string pattern = "*";   // of a material's name or a node's
  std::optional<MadeOf> kind;  // none is "auto"
};

struct MadeOfSettings {
  std::vector<MadeOfRule> rules;

  /// The last rule that names either, or else the last that names nothing, or else stone.
  [[nodiscard]] std::optional<MadeOf> kind_of(std::string_view node,
                                              std::string_view material) const;
};

[[nodiscard]] Settings settings_of(MadeOfSettings& made_of);

}  // namespace vatbake::sim
