// The one table of input formats.
#pragma once

#include "io/import/import.h"

namespace vatbake::io {

/// Reads the file with the reader for its format. The model is still in the file's own space.
[[nodiscard]] ModelFile read_any_format(Import& import);

}  // namespace vatbake::io
