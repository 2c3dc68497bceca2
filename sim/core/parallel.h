// The one way to use threads. Work writes only to its own index, so thread count cannot matter.
#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>

namespace vatbake {

/// Calls `work` with each index below `count`, in runs of about `grain` on any thread.
void parallel_for(size_t count, size_t grain, const std::function<void(size_t)>& work);

/// The number of cores that this process may use.
[[nodiscard]] size_t core_count();

/// Runs `work` with `parallel_for` held to `threads` threads; 0 means one for each core. Once
/// `stop` is requested, the work ends with `Fault::cancelled` at its next `parallel_for` or
/// `stop_if_cancelled`.
void with_threads(int threads, const std::function<void()>& work, const std::stop_token& stop = {});

/// For long loops that use no `parallel_for`.
void stop_if_cancelled();

}  // namespace vatbake
