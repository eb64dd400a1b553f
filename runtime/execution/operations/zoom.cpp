#include "kernels/zoom.h"  // IWYU pragma: keep

#include "base/buffer_view.h"
#include "execution/bands.h"
#include "execution/kernel_buffer.h"
#include "execution/operations.h"
#include "execution/run_kernel.h"
#include "execution/staging.h"
#include "execution/transfer.h"
#include "kernel_keys.h"
#include "pixlathe/target.h"

namespace pixlathe::detail {

void run_zoom(const ExecutionContext& context, const BufferView& input, int factor,
              const BufferView& output) {
  const BufferView from = input.view_as_bits();
  const BufferView to = output.view_as_bits();
  if (factor == 1) {
    parallel_transfer(context, from, to);
    return;
  }
  const BandPartition partition{
      .row_count = to.height, .row_bytes = to.get_row_bytes(), .overlap_rows = 8};
  for_each_staged_band(context, partition, [&](StagingBuffers& staging, Range rows) {
    const Range source_rows{rows.begin / factor, (rows.end - 1) / factor + 1};
    run_kernel(context, kernels::ZoomKey{to.type, to.channels},
               KernelBuffer::from_rows(staging.stage_input(from.crop_rows(source_rows))), factor,
               rows.begin % factor,
               KernelBuffer::from_rows(staging.stage_output(to.crop_rows(rows))));
  });
}

}  // namespace pixlathe::detail
