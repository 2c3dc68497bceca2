#include "io/files/text.h"

#include <cstdint>

namespace vatbake::io {

std::string as_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  const bool is_little = bytes.starts_with("\xFF\xFE");
  if (!is_little && !bytes.starts_with("\xFE\xFF")) return std::string(bytes);
  std::string text;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const unsigned code = static_cast<uint8_t>(bytes[is_little ? i + 1 : i]) << 8 |
                          static_cast<uint8_t>(bytes[is_little ? i : i + 1]);
    if (code >= 0x800) text += static_cast<char>(0xE0 | code >> 12);
    if (code >= 0x80)
      text += static_cast<char>(code >= 0x800 ? 0x80 | (code >> 6 & 63) : 0xC0 | code >> 6);
    text += static_cast<char>(code >= 0x80 ? 0x80 | (code & 63) : code);
  }
  return text;
}

}  // namespace vatbake::io
