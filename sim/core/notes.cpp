#include "sim/core/notes.h"

#include <utility>

namespace vatbake {

void Notes::add(Note note) {
  all.push_back(std::move(note));
  if (listener) listener(all.back());
}

void Notes::info(std::string code, std::string message, size_t count) {
  add({Level::info, std::move(code), std::move(message), count});
}

void Notes::warn(std::string code, std::string message, size_t count) {
  add({Level::warning, std::move(code), std::move(message), count});
}

}  // namespace vatbake
