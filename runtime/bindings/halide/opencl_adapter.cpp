#include <HalideRuntime.h>
#include <HalideRuntimeOpenCL.h>

#include <cstddef>
#include <functional>

#include "backend/device.h"
#include "backend/opencl/opencl_device.h"
#include "base/buffer_view.h"
#include "bindings/halide/adapter.h"

// Halide's header does not declare these hooks.
extern "C" int halide_acquire_cl_context(void* user_context, void** context, void** queue,
                                         bool create);
extern "C" int halide_release_cl_context(void* user_context);

namespace pixlathe::detail {
namespace {

void locate_buffer(halide_buffer_t* buffer, BufferView& view) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  view.base = reinterpret_cast<void*>(halide_opencl_get_cl_mem(nullptr, buffer));
  view.offset = static_cast<ptrdiff_t>(halide_opencl_get_crop_offset(nullptr, buffer));
}

int run_in_context(const std::function<void(Device&, void*)>& work) {
  void* context = nullptr;
  void* queue = nullptr;
  if (const int status = halide_acquire_cl_context(nullptr, &context, &queue, true); status != 0) {
    return status;
  }
  const ContextLease lease(halide_release_cl_context);
  work(adopt_opencl_queue(queue), nullptr);
  return 0;
}

}  // namespace

extern "C" const ApiAdapter* pixlathe_get_adapter_opencl() {
  static constexpr ApiAdapter adapter{halide_opencl_device_interface, locate_buffer,
                                      run_in_context};
  return &adapter;
}

}  // namespace pixlathe::detail
