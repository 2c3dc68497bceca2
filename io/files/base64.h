// Bytes as text, for JSON and pages.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace vatbake::io {

[[nodiscard]] std::string base64_of(std::span<const std::byte> bytes);

/// Of the array's memory.
template <class Array>
[[nodiscard]] std::string base64(const Array& array) {
  return base64_of(std::as_bytes(std::span(array)));
}

/// Passes over letters that are not of base64.
[[nodiscard]] std::string from_base64(std::string_view text);

}  // namespace vatbake::io
