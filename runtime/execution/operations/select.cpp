#include "kernels/select.h"  // IWYU pragma: keep

#include <array>
#include <cstdint>

#include "base/buffer_view.h"
#include "execution/kernel_buffer.h"
#include "execution/operations.h"
#include "execution/run_kernel.h"
#include "execution/staging.h"
#include "kernel_keys.h"
#include "kernels/blend.h"  // IWYU pragma: keep
#include "pixlathe/target.h"

namespace pixlathe::detail {

void run_select(const ExecutionContext& context, const BufferView& a, const BufferView& b,
                const BufferView& mask, uint8_t threshold, const BufferView& output) {
  for_each_channel_group(
      output, a.is_planar() && b.is_planar() && output.is_planar(), [&](Range channels) {
        const auto crop = [&](const BufferView& view) {
          return view.crop_channels(channels).view_as_bits();
        };
        const kernels::SelectKey key{crop(a).type, channels.size()};
        for_each_pixel_band(context, std::array{crop(a), crop(b), mask, crop(output)},
                            [&](const KernelBuffer& first, const KernelBuffer& second,
                                const KernelBuffer& level, const KernelBuffer& result) {
                              run_kernel(context, key, first, second, level, threshold, result);
                            });
      });
}

void run_blend(const ExecutionContext& context, const BufferView& a, const BufferView& b,
               const BufferView& mask, bool has_straight_alpha, const BufferView& output) {
  const bool uses_planes =
      !has_straight_alpha && a.is_planar() && b.is_planar() && output.is_planar();
  for_each_channel_group(output, uses_planes, [&](Range channels) {
    const kernels::BlendKey key{a.type, channels.size(), has_straight_alpha};
    for_each_pixel_band(context,
                        std::array{a.crop_channels(channels), b.crop_channels(channels), mask,
                                   output.crop_channels(channels)},
                        [&](const auto&... buffers) { run_kernel(context, key, buffers...); });
  });
}

}  // namespace pixlathe::detail
