#include <HalideRuntime.h>
#include <HalideRuntimeCuda.h>

#include <functional>
#include <type_traits>

#include "backend/cuda/cuda_device.h"
#include "backend/device.h"
#include "base/buffer_view.h"
#include "bindings/halide/adapter.h"

// Halide's header has the types of these hooks, but does not declare them.
extern "C" std::remove_pointer_t<halide_cuda_acquire_context_t> halide_cuda_acquire_context;
extern "C" std::remove_pointer_t<halide_cuda_release_context_t> halide_cuda_release_context;
extern "C" std::remove_pointer_t<halide_cuda_get_stream_t> halide_cuda_get_stream;

namespace pixlathe::detail {
namespace {

void locate_buffer(halide_buffer_t* buffer, BufferView& view) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  view.base = reinterpret_cast<void*>(halide_cuda_get_device_ptr(nullptr, buffer));
}

int run_in_context(const std::function<void(Device&, void*)>& work) {
  void* context = nullptr;
  if (const int status = halide_cuda_acquire_context(nullptr, &context, true); status != 0) {
    return status;
  }
  const ContextLease lease(halide_cuda_release_context);
  void* stream = nullptr;
  const int status = halide_cuda_get_stream(nullptr, context, &stream);
  if (status == 0) {
    work(adopt_cuda_context(context), stream);
  }
  return status;
}

}  // namespace

extern "C" const ApiAdapter* pixlathe_get_adapter_cuda() {
  static constexpr ApiAdapter adapter{halide_cuda_device_interface, locate_buffer, run_in_context};
  return &adapter;
}

}  // namespace pixlathe::detail
