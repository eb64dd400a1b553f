// Calling a generated function, with the private Halide runtime hooked to this thread's context.
#pragma once

#include "pixlathe/target.h"

namespace pixlathe::detail {

/// Called with each kernel variant's name before it runs, on the thread that runs it.
using LaunchObserver = void (*)(const ExecutionContext& context, const char* variant_name);

/// Lets tests assert which kernels an operation uses. Null removes the observer.
void set_launch_observer(LaunchObserver observer);

/// A kernel runs on the thread that calls it, so the hooks find their state in thread-locals.
class Launch {
 public:
  Launch(const ExecutionContext& context, const char* variant_name);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  /// Where this thread's running kernel is; empty between kernels.
  static const ExecutionContext& get_context();

  template <typename Function, typename... Arguments>
  void run(Function* function, const Arguments&... arguments) const {
    if (const int status = function(arguments...); status != 0) {
      throw_failure(status);
    }
  }

 private:
  [[noreturn]] static void throw_failure(int status);
};

}  // namespace pixlathe::detail
