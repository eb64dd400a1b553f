#include <HalideRuntime.h>

#include <cstdint>

#include "bindings/halide/adapter.h"
#include "execution/operations.h"

namespace pixlathe::detail {

extern "C" int pixlathe_run_select(const ApiAdapter* adapter, int target_index, halide_buffer_t* a,
                                   halide_buffer_t* b, halide_buffer_t* mask, uint8_t threshold,
                                   halide_buffer_t* output) {
  using enum InputRegion::Extent;
  return run_extern_stage(
      adapter, target_index, {{a, of_output}, {b, of_output}, {mask, of_output, 1}}, output,
      [&](const HalideCall& call) {
        run_select(call.get_context(), call.get_aligned(a, call.get_output_channels()),
                   call.get_aligned(b, call.get_output_channels()), call.get_aligned(mask, {0, 1}),
                   threshold, call.get_output());
      });
}

}  // namespace pixlathe::detail
