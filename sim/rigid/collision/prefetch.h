// A large collapse does not fit in the cache, and much of a step is waiting for memory. Asking for
// several things before the first is needed lets those waits overlap.
#pragma once

#include <hwy/cache_control.h>

#include <span>

namespace vatbake::sim {

/// Starts to load the values into the cache. It changes no result.
template <class T>
HWY_INLINE void prefetch(std::span<T> values) {
  constexpr size_t cache_line = 64;
  const std::span bytes = std::as_bytes(values);
  for (size_t i = 0; i < bytes.size(); i += cache_line) hwy::Prefetch(&bytes[i]);
  if (!bytes.empty()) hwy::Prefetch(&bytes.back());
}

}  // namespace vatbake::sim
