#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace pixlathe::cli {

/// Limits the memory of the files in progress.
class MemoryBudget {
 public:
  explicit MemoryBudget(int64_t capacity_bytes) : capacity_(capacity_bytes) {}

  /// Waits until `bytes` are free, and holds them while it exists. A request over the capacity
  /// takes all of it, and so runs alone.
  class Reservation {
   public:
    Reservation(MemoryBudget& budget, int64_t bytes)
        : budget_(budget), bytes_(std::min(bytes, budget.capacity_)) {
      // One request waits at a time, so that small ones cannot starve a large one.
      const std::scoped_lock queue_lock(budget.queue_mutex_);
      std::unique_lock lock(budget.mutex_);
      budget.released_.wait(lock, [&] { return budget.reserved_ + bytes_ <= budget.capacity_; });
      budget.reserved_ += bytes_;
    }
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation() {
      const std::scoped_lock lock(budget_.mutex_);
      budget_.reserved_ -= bytes_;
      budget_.released_.notify_one();
    }

   private:
    MemoryBudget& budget_;
    int64_t bytes_;
  };

 private:
  int64_t capacity_;
  int64_t reserved_ = 0;
  std::mutex queue_mutex_;
  std::mutex mutex_;
  std::condition_variable released_;
};

}  // namespace pixlathe::cli
