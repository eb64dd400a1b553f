#include <array>

#include "base/buffer_view.h"
#include "execution/operations.h"
#include "execution/run_kernel.h"
#include "execution/staging.h"
#include "execution/transfer.h"
#include "kernel_keys.h"
#include "kernels/composite.h"  // IWYU pragma: keep
#include "pixlathe/operations.h"
#include "pixlathe/target.h"
#include "plan/backdrop.h"

namespace pixlathe::detail {

void run_overlay(const ExecutionContext& context, const BufferView& input, Overlay overlay,
                 const BufferView& canvas) {
  const Placement placement = center_on_canvas(input.get_size(), canvas.get_size());
  const BufferView covered = canvas.crop_rectangle(placement.x, placement.y, input.get_size());
  if (overlay != Overlay::replace) {
    const kernels::CompositeKey key{input.type, input.channels,
                                    overlay == Overlay::composite_straight};
    for_each_pixel_band(context, std::array{input, covered, covered},
                        [&](const auto&... buffers) { run_kernel(context, key, buffers...); });
    return;
  }
  for_each_channel_group(covered, input.is_planar() && covered.is_planar(), [&](Range channels) {
    parallel_transfer(context, input.crop_channels(channels), covered.crop_channels(channels));
  });
}

}  // namespace pixlathe::detail
