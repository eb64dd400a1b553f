#include <HalideRuntime.h>

#include <cstdint>

#include "bindings/halide/adapter.h"
#include "execution/operations.h"

namespace pixlathe::detail {

extern "C" int pixlathe_run_gain(const ApiAdapter* adapter, int target_index,
                                 halide_buffer_t* input, halide_buffer_t* map, bool truncate,
                                 halide_buffer_t* output) {
  using enum InputRegion::Extent;
  return run_extern_stage(
      adapter, target_index, {{input, of_output}, {map, of_output, 1}}, output,
      [&](const HalideCall& call) {
        run_gain(call.get_context(), call.get_aligned(input, call.get_output_channels()),
                 {call.get_aligned(map, {0, 1}), {}, UINT8_MAX, to_rounding(truncate), false},
                 call.get_output());
      });
}

}  // namespace pixlathe::detail
