#include "backend/fork_state.h"

#include <pthread.h>

#include <atomic>

#include "base/throw_error.h"
#include "pixlathe/error.h"

namespace pixlathe::detail {
namespace {

std::atomic<bool> is_forked{false};

}  // namespace

void watch_for_fork() {
  [[maybe_unused]] static const int status =
      pthread_atfork(nullptr, nullptr, [] { is_forked = true; });
}

bool is_forked_from_driver() { return is_forked; }

void check_not_forked() {
  if (is_forked) {
    throw_error(ErrorCode::target_unavailable,
                "a GPU cannot be used after fork: its driver was loaded in the parent process");
  }
}

}  // namespace pixlathe::detail
