#include "sim/scene/parallel.h"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <future>

namespace vatbake {

void parallel_for(size_t count, size_t grain, const std::function<void(size_t)>& work) {
  const auto run = [&](const tbb::blocked_range<size_t>& range) {
    for (size_t i = range.begin(); i != range.end(); ++i) work(i);
  };
  const tbb::blocked_range<size_t> all(0, count, grain);
  if (count <= grain) {
    run(all);
  } else {
#ifdef __SANITIZE_THREAD__
    // The sanitizer cannot see how the system's oneTBB orders its threads, so it gets plain ones.
    auto odd = std::async(std::launch::async, [&] {
      for (size_t i = 1; i < count; i += 2) work(i);
    });
    for (size_t i = 0; i < count; i += 2) work(i);
    odd.get();
#else
    tbb::parallel_for(all, run);
#endif
  }
}

size_t core_count() {
  return static_cast<size_t>(tbb::info::default_concurrency());
}

void with_threads(int threads, const std::function<void()>& work) {
  const int cores = tbb::info::default_concurrency();
  tbb::task_arena(threads > 0 ? std::min(threads, cores) : cores).execute(work);
}

}  // namespace vatbake
