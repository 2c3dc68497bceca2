#include "io/files/text.h"

#include <cstdint>

namespace vatbake::io {
namespace {

void add_utf8(std::string& text, unsigned code) {
  int more = 0;  // bytes after the first
  for (const unsigned limit : {0x80U, 0x800U, 0x10000U}) more += code >= limit ? 1 : 0;
  text += static_cast<char>(more == 0 ? code : 0xFF80U >> more | code >> 6 * more);
  while (more-- > 0) text += static_cast<char>(0x80 | (code >> 6 * more & 63));
}

}  // namespace

std::string as_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  const bool is_little = bytes.starts_with("\xFF\xFE");
  if (!is_little && !bytes.starts_with("\xFE\xFF")) return std::string(bytes);
  const auto unit_at = [&](size_t i) -> unsigned {
    return static_cast<uint8_t>(bytes[is_little ? i + 1 : i]) << 8 |
           static_cast<uint8_t>(bytes[is_little ? i : i + 1]);
  };
  std::string text;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    unsigned code = unit_at(i);
    if ((code & 0xFC00) == 0xD800 && i + 3 < bytes.size()) {  // the first of a surrogate pair
      i += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit_at(i) & 0x3FF));
    }
    add_utf8(text, code);
  }
  return text;
}

}  // namespace vatbake::io
