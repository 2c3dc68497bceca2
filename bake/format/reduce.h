// The reduce stage: fewer triangles for the same textures. Nothing here can change the motion.
#pragma once

#include "bake/format/bake.h"
#include "sim/core/notes.h"
#include "sim/settings/setting.h"

namespace vatbake::bake {

struct ReduceSettings {
  size_t lods = 1;
  bool culls_hidden = false;

  [[nodiscard]] bool is_on() const { return lods > 1 || culls_hidden; }
};

[[nodiscard]] Settings settings_of(ReduceSettings& reduce);

[[nodiscard]] Bake reduced(Bake bake, const ReduceSettings& settings, Notes& notes);

}  // namespace vatbake::bake
