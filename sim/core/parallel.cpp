#include "sim/core/parallel.h"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <future>

#include "sim/core/assert.h"
#include "sim/core/error.h"

namespace vatbake {
namespace {

Error cancellation() {
  return {Fault::cancelled, "The bake was cancelled."};
}

}  // namespace

void parallel_for(size_t count, size_t grain, const std::function<void(size_t)>& work) {
  VATBAKE_ASSERT(grain > 0);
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
  stop_if_cancelled();  // a cancelled loop returns early, with only some of its work done
}

size_t core_count() {
  return static_cast<size_t>(tbb::info::default_concurrency());
}

void with_threads(int threads, const std::function<void()>& work, const std::stop_token& stop) {
  const int cores = tbb::info::default_concurrency();
  tbb::task_group_context context(tbb::task_group_context::isolated);
  const std::stop_callback cancel(stop, [&] { context.cancel_group_execution(); });
  tbb::task_arena(threads > 0 ? std::min(threads, cores) : cores).execute([&] {
    if (tbb::task_group(context).run_and_wait(work) == tbb::canceled) throw cancellation();
  });
}

void stop_if_cancelled() {
  if (tbb::is_current_task_group_canceling()) throw cancellation();
}

}  // namespace vatbake
