// An FBX file's records. Both forms give the same tree, with the types of the binary one.
#pragma once

#include "io/fbx/record.h"

namespace vatbake::io::fbx {

inline constexpr size_t deepest_record = 32;  // real files reach 6

// Each gives a record with no name, whose children are the file's. Memory is spent only on data
// that is really there, whatever lengths the file states.
[[nodiscard]] Record decode_binary(std::string_view bytes);
[[nodiscard]] Record decode_ascii(std::string_view text);

}  // namespace vatbake::io::fbx
