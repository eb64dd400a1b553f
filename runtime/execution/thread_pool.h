// The CPU's threads. Halide's own pool ignores affinity and hangs after fork.
#pragma once

#include <functional>

namespace pixlathe::detail {

constexpr int max_threads = 1024;

/// The most threads that one call on this thread uses.
int get_thread_count();
/// For all threads. 0 follows the process's CPU affinity and its container's CPU quota.
void set_default_thread_count(int count);

/// While it exists, calls on this thread use at most `limit` threads, if that is positive.
class ScopedThreadLimit {
 public:
  explicit ScopedThreadLimit(int limit);
  ScopedThreadLimit(const ScopedThreadLimit&) = delete;
  ScopedThreadLimit& operator=(const ScopedThreadLimit&) = delete;
  ~ScopedThreadLimit();

 private:
  int previous_limit_;
};

/// Calls task(0) to task(count - 1), on this thread and on the pool, which callers share.
/// The first exception is rethrown once every running task has ended.
void parallel_for(int count, const std::function<void(int)>& task);

}  // namespace pixlathe::detail
