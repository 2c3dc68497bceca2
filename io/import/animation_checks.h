// Makes a model's skins and clips safe to play, whichever reader they came from.
#pragma once

#include "io/import/model_file.h"

namespace vatbake::io {

/// Fails on keys or joints that are unusable. Names every clip, and drops tracks that move nothing.
void check_animation(ModelFile& file);

}  // namespace vatbake::io
