// Walks a list in which like items stand together.
#pragma once

#include <functional>
#include <span>
#include <vector>

namespace vatbake {

/// Calls `visit` with each longest run of items whose keys are equal.
template <class T, class Key, class Visit>
void for_each_run(const std::vector<T>& items, Key key, Visit visit) {
  for (size_t first = 0, last = 0; first < items.size(); first = last) {
    while (last < items.size() && std::invoke(key, items[last]) == std::invoke(key, items[first]))
      ++last;
    visit(std::span(items).subspan(first, last - first));
  }
}

}  // namespace vatbake
