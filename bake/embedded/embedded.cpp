#include "bake/embedded/embedded.h"

namespace vatbake::bake {

std::string filled(std::string_view text, const Blanks& blanks) {
  std::string result;
  for (size_t open = text.find("{{"); open != std::string_view::npos; open = text.find("{{")) {
    const size_t close = text.find("}}", open);
    const auto blank = blanks.find(text.substr(open + 2, close - open - 2));
    const bool is_known = close != std::string_view::npos && blank != blanks.end();
    result.append(text.substr(0, open)).append(is_known ? blank->second : "{");
    text.remove_prefix(is_known ? close + 2 : open + 1);
  }
  return result.append(text);
}

}  // namespace vatbake::bake
