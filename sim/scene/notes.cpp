#include "sim/scene/notes.h"

#include <utility>

namespace vatbake {
namespace {

void add(Notes& notes, Note note) {
  if (notes.listener) notes.listener(note);
  notes.all.push_back(std::move(note));
}

}  // namespace

void Notes::info(std::string code, std::string message, size_t count) {
  add(*this, {Level::info, std::move(code), std::move(message), count});
}

void Notes::warn(std::string code, std::string message, size_t count) {
  add(*this, {Level::warning, std::move(code), std::move(message), count});
}

}  // namespace vatbake
