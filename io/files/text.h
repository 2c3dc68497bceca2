// Text files as editors save them.
#pragma once

#include <string>
#include <string_view>

namespace vatbake::io {

/// Takes off a byte order mark, and converts what it marks as UTF-16.
[[nodiscard]] std::string as_utf8(std::string_view bytes);

}  // namespace vatbake::io
