#include <HalideRuntime.h>
#include <HalideRuntimeMetal.h>

#include <cstddef>
#include <functional>

#include "backend/device.h"
#include "backend/metal/metal_device.h"
#include "base/buffer_view.h"
#include "bindings/halide/adapter.h"

namespace pixlathe::detail {
namespace {

void locate_buffer(halide_buffer_t* buffer, BufferView& view) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  view.base = reinterpret_cast<void*>(halide_metal_get_buffer(nullptr, buffer));
  view.offset = static_cast<ptrdiff_t>(halide_metal_get_crop_offset(nullptr, buffer));
}

int run_in_context(const std::function<void(Device&, void*)>& work) {
  halide_metal_device* device = nullptr;
  halide_metal_command_queue* queue = nullptr;
  if (const int status = halide_metal_acquire_context(nullptr, &device, &queue, true);
      status != 0) {
    return status;
  }
  const ContextLease lease(halide_metal_release_context);
  work(adopt_metal_queue(queue), nullptr);
  return 0;
}

}  // namespace

extern "C" const ApiAdapter* pixlathe_get_adapter_metal() {
  static constexpr ApiAdapter adapter{halide_metal_device_interface, locate_buffer, run_in_context};
  return &adapter;
}

}  // namespace pixlathe::detail
