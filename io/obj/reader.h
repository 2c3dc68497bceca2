// OBJ. Assimp reads the geometry, from text that has been checked.
#pragma once

#include "io/import/import.h"

namespace vatbake::io {

[[nodiscard]] ModelFile read_obj(Import& import);

}  // namespace vatbake::io
