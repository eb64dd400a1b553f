#include "backend/launch.h"

#include <HalideRuntime.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <new>
#include <string_view>

#include "backend/private_runtime.h"
#include "base/throw_error.h"
#include "pixlathe/error.h"
#include "pixlathe/target.h"

PIXLATHE_DECLARE_PRIVATE(error);
PIXLATHE_DECLARE_PRIVATE(print);
PIXLATHE_DECLARE_PRIVATE(malloc);
PIXLATHE_DECLARE_PRIVATE(free);
PIXLATHE_DECLARE_PRIVATE(copy_to_device);
PIXLATHE_DECLARE_PRIVATE(device_malloc);

namespace pixlathe::detail {
namespace {

std::atomic<LaunchObserver> launch_observer{nullptr};
thread_local ExecutionContext running_context;
thread_local std::array<char, 1024> first_error_message;

/// Halide's kernels may read a vector's worth past a buffer of their own.
constexpr std::align_val_t scratch_alignment{128};

}  // namespace

void set_launch_observer(LaunchObserver observer) { launch_observer = observer; }

Launch::Launch(const ExecutionContext& context, const char* variant_name) {
  if (const LaunchObserver observer = launch_observer) {
    observer(context, variant_name);
  }
  running_context = context;
  first_error_message[0] = '\0';
}

Launch::~Launch() { running_context = {}; }

const ExecutionContext& Launch::get_context() { return running_context; }

void Launch::throw_failure(int status) {
  const std::string_view message = first_error_message.data();
  const bool is_out_of_memory = status == halide_error_code_out_of_memory ||
                                message.find("OUT_OF_MEMORY") != std::string_view::npos ||
                                message.find("ALLOCATION_FAILURE") != std::string_view::npos;
  throw_error(is_out_of_memory ? ErrorCode::out_of_memory : ErrorCode::device_failure,
              "a kernel failed: ", message);
}

}  // namespace pixlathe::detail

// These replace the weak defaults in the private Halide runtime, which print and abort.

using pixlathe::detail::first_error_message;
using pixlathe::detail::scratch_alignment;

void pxlhal_error(void* /*user_context*/, const char* message) {
  if (first_error_message[0] == '\0') {
    std::string_view(message).copy(first_error_message.data(), first_error_message.size() - 1);
    first_error_message.at(
        std::min(std::string_view(message).size(), first_error_message.size() - 1)) = '\0';
  }
}

void pxlhal_print(void* /*user_context*/, const char* /*message*/) {}

void* pxlhal_malloc(void* /*user_context*/, size_t bytes) {
  return ::operator new(bytes + static_cast<size_t>(scratch_alignment), scratch_alignment,
                        std::nothrow);
}

void pxlhal_free(void* /*user_context*/, void* memory) {
  ::operator delete(memory, scratch_alignment);
}

// Every buffer is on its device already, and the defaults would take a global lock to see that.
int pxlhal_copy_to_device(void* /*user_context*/, halide_buffer_t* /*buffer*/,
                          const halide_device_interface_t* /*interface*/) {
  return 0;
}

int pxlhal_device_malloc(void* /*user_context*/, halide_buffer_t* /*buffer*/,
                         const halide_device_interface_t* /*interface*/) {
  return 0;
}
