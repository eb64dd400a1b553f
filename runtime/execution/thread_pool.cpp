#include "execution/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/cgroups.h"
#include "base/float_environment.h"

namespace pixlathe::detail {
namespace {

std::atomic<int> default_thread_count{0};
thread_local int thread_limit = max_threads;

/// The main thread's affinity represents the process's: the calling thread may be pinned.
int count_available_cpus() {
#ifdef __linux__
  static std::atomic<int> quota{0};
  if (quota == 0) {
    quota = read_cpu_quota();
  }
  cpu_set_t allowed;
  if (sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0) {
    return std::min<int>(CPU_COUNT(&allowed), quota);
  }
#endif
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

/// A thread inherits its creator's signal mask, affinity and floating-point environment. A worker
/// gets no signals, the process's CPUs and the default environment.
std::thread start_neutral_thread(const std::function<void()>& run) {
  class BlockedSignals {
   public:
    BlockedSignals() {
      sigset_t blocked;
      sigfillset(&blocked);
      // A blocked fault would kill the process without running its handler.
      for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
        sigdelset(&blocked, fault);
      }
      pthread_sigmask(SIG_SETMASK, &blocked, &saved_);
    }
    BlockedSignals(const BlockedSignals&) = delete;
    BlockedSignals& operator=(const BlockedSignals&) = delete;
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &saved_, nullptr); }

   private:
    sigset_t saved_{};
  };
  const BlockedSignals blocked_signals;
  const DefaultFloatEnvironment float_environment;
  std::thread thread(run);
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0) {
    pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
  }
#endif
  return thread;
}

/// Waits briefly without sleeping: waking a thread takes longer than a small band does.
template <typename Ready>
void spin_until(const Ready& is_ready) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (!is_ready() && std::chrono::steady_clock::now() < deadline) {
  }
}

class Job {
 public:
  Job(int count, const std::function<void(int)>& task) : count_(count), task_(task) {}

  void run_tasks() {
    for (int index = next_++; index < count_; index = next_++) {
      try {
        task_(index);
      } catch (...) {
        if (!failed_.exchange(true)) {
          failure_ = std::current_exception();
        }
        next_ = count_;
      }
    }
  }

  // The pool's mutex guards changes to these.
  Job* next_job = nullptr;
  int open_slot_count = 0;  ///< Workers that may still join.
  std::atomic<int> worker_count{0};

  void rethrow_failure() const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  int count_;
  const std::function<void(int)>& task_;
  std::atomic<int> next_{0};
  std::atomic<bool> failed_{false};
  std::exception_ptr failure_;
};

/// Runs the jobs of all callers. It is never destroyed, so it also serves calls made during exit.
class ThreadPool {
 public:
  static ThreadPool& get_instance() {
    // A forked child has none of the threads, and may hold the locks: it starts a new pool.
    alignas(ThreadPool) static std::array<std::byte, sizeof(ThreadPool)> storage;
    static ThreadPool* pool = [] {
      pthread_atfork(nullptr, nullptr, [] { new (storage.data()) ThreadPool; });
      return new (storage.data()) ThreadPool;
    }();
    return *pool;
  }

  void run_job(Job& job, int helper_count) {
    submit_job(job, helper_count);
    job.run_tasks();
    std::unique_lock lock(mutex_);
    close_job(job);
    requested_count_ -= helper_count;
    lock.unlock();
    spin_until([&] { return job.worker_count == 0; });
    lock.lock();
    job_finished_.wait(lock, [&] { return job.worker_count == 0; });
  }

  /// Joins the workers. Later jobs run on their callers' threads.
  void stop_workers() {
    std::unique_lock lock(mutex_);
    is_stopped_ = true;
    std::vector<std::thread> workers = std::move(workers_);
    lock.unlock();
    job_submitted_.notify_all();
    std::ranges::for_each(workers, &std::thread::join);
  }

 private:
  void submit_job(Job& job, int helper_count) {
    const std::scoped_lock lock(mutex_);
    requested_count_ += helper_count;
    try {
      // Several callers together get more workers than one asked for only while CPUs are left.
      const int target_count =
          requested_count_ <= std::ssize(workers_)
              ? 0
              : std::clamp(count_available_cpus() - 1, helper_count, requested_count_);
      workers_.reserve(is_stopped_ ? 0 : target_count);
      while (!is_stopped_ && std::ssize(workers_) < target_count) {
        workers_.push_back(start_neutral_thread([this] { run_worker(); }));
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer do the same work.
    }
    job.open_slot_count = helper_count;
    *find_link(nullptr) = &job;
    has_open_jobs_ = true;
    for (int slot = 0; slot < helper_count; ++slot) {
      job_submitted_.notify_one();
    }
  }

  /// The pointer to `job` in the queue, or the null one at its end.
  Job** find_link(const Job* job) {
    Job** link = &open_jobs_;
    while (*link != nullptr && *link != job) {
      link = &(*link)->next_job;
    }
    return link;
  }

  /// Prevents further workers from joining `job`.
  void close_job(Job& job) {
    if (Job** link = find_link(&job); *link != nullptr) {
      *link = std::exchange(job.next_job, nullptr);
    }
    has_open_jobs_ = open_jobs_ != nullptr;
  }

  void run_worker() {
    while (true) {
      spin_until([&] { return has_open_jobs_.load(); });
      std::unique_lock lock(mutex_);
      job_submitted_.wait(lock, [&] { return open_jobs_ != nullptr || is_stopped_; });
      if (is_stopped_) {
        return;
      }
      Job& job = *open_jobs_;
      ++job.worker_count;
      if (--job.open_slot_count == 0) {
        close_job(job);
      }
      lock.unlock();
      job.run_tasks();
      lock.lock();
      close_job(job);  // All of its task indices are claimed.
      if (--job.worker_count == 0) {
        job_finished_.notify_all();
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable job_submitted_;
  std::condition_variable job_finished_;
  std::vector<std::thread> workers_;
  Job* open_jobs_ = nullptr;  ///< Oldest first.
  std::atomic<bool> has_open_jobs_{false};
  int requested_count_ = 0;  ///< The helpers that all running jobs asked for.
  bool is_stopped_ = false;
};

/// Creating the pool on loading keeps a fork from catching it half made.
[[gnu::constructor]] void create_pool() { ThreadPool::get_instance(); }

/// No worker may outlive the code of a shared object that is unloaded.
[[gnu::destructor]] void stop_pool() { ThreadPool::get_instance().stop_workers(); }

}  // namespace

void parallel_for(int count, const std::function<void(int)>& task) {
  Job job(count, task);
  const int helper_count = count > 1 ? std::min(count, get_thread_count()) - 1 : 0;
  if (helper_count == 0) {
    job.run_tasks();
  } else {
    ThreadPool::get_instance().run_job(job, helper_count);
  }
  job.rethrow_failure();
}

int get_thread_count() {
  const int count = default_thread_count;
  return thread_limit == 1 ? 1 : std::min(count > 0 ? count : count_available_cpus(), thread_limit);
}

void set_default_thread_count(int count) { default_thread_count = count; }

ScopedThreadLimit::ScopedThreadLimit(int limit)
    : previous_limit_(std::exchange(thread_limit, limit > 0 ? limit : thread_limit)) {}

ScopedThreadLimit::~ScopedThreadLimit() { thread_limit = previous_limit_; }

}  // namespace pixlathe::detail
