#include <HalideRuntime.h>

#include <array>
#include <cstdint>

#include "base/buffer_view.h"
#include "bindings/halide/adapter.h"
#include "execution/operations.h"
#include "execution/staging.h"
#include "execution/thread_pool.h"
#include "execution/transfer.h"
#include "pixlathe/target.h"

namespace pixlathe::detail {

extern "C" int pixlathe_run_gray(const ApiAdapter* adapter, int target_index,
                                 halide_buffer_t* input, int32_t weight0, int32_t weight1,
                                 int32_t weight2, bool truncate, halide_buffer_t* output) {
  return run_extern_stage(
      adapter, target_index, {{input, InputRegion::Extent::of_output, 3}}, output,
      [&](const HalideCall& call) {
        // With its fourth channel, an interleaved input has flat rows.
        const bool has_fourth =
            input->dim[2].min + input->dim[2].extent > 3 && input->dim[0].stride == 4;
        const BufferView color = call.get_aligned(input, {0, has_fourth ? 4 : 3});
        const BufferView result = call.get_output();
        const ExecutionContext& context = call.get_context();
        const std::array weights{static_cast<float>(weight0), static_cast<float>(weight1),
                                 static_cast<float>(weight2)};
        if (result.channels == 1) {
          run_gray(context, color, weights, to_rounding(truncate), result);
          return;
        }
        // Each band's levels go to every channel while they are in cache.
        for_each_staged_band(
            context, {result.height, color.get_row_bytes()},
            [&](StagingBuffers& staging, Range rows) {
              const ScopedThreadLimit single_thread(1);
              BufferView levels =
                  staging.allocate_scratch(result.crop_rows(rows).crop_channels({0, 1}));
              run_gray(context, color.crop_rows(rows), weights, to_rounding(truncate), levels);
              levels.strides.channel = 0;
              for_each_channel_group(result, result.is_planar(), [&](Range channels) {
                levels.channels = channels.size();
                transfer(context, levels, result.crop_rows(rows).crop_channels(channels));
              });
            });
      });
}

}  // namespace pixlathe::detail
