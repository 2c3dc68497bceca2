// The settings that every command which writes textures shares.
#pragma once

#include "bake/export/write.h"
#include "bake/format/pack.h"
#include "sim/core/notes.h"
#include "sim/settings/setting.h"

namespace vatbake::bake {

[[nodiscard]] Settings settings_of(PackSettings& pack);
[[nodiscard]] Settings output_settings(OutputSettings& output, PackSettings& pack);

/// Fails on settings that cannot go together, and makes those that a format fixes.
void resolve_output(OutputSettings& output, PackSettings& pack, Notes& notes);

}  // namespace vatbake::bake
