// The settings that every command which writes textures shares.
#pragma once

#include "bake/format/pack.h"
#include "bake/format/write.h"
#include "bake/settings/setting.h"
#include "sim/scene/notes.h"

namespace vatbake::bake {

[[nodiscard]] Settings output_settings(OutputSettings& output, PackSettings& pack);

/// Fails on settings that cannot go together, and makes those that a format fixes.
void settle(OutputSettings& output, PackSettings& pack, Notes& notes);

}  // namespace vatbake::bake
