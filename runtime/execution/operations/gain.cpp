#include "kernels/gain.h"  // IWYU pragma: keep

#include <array>

#include "base/buffer_view.h"
#include "execution/kernel_buffer.h"
#include "execution/operations.h"
#include "execution/run_kernel.h"
#include "execution/staging.h"
#include "kernel_keys.h"
#include "pixlathe/operations.h"
#include "pixlathe/target.h"

namespace pixlathe::detail {

void run_gain(const ExecutionContext& context, const BufferView& input,
              const GainArguments& arguments, const BufferView& output) {
  const BufferView& dark = arguments.dark ? *arguments.dark : input;
  const bool uses_planes =
      !arguments.has_alpha && input.is_planar() && dark.is_planar() && output.is_planar();
  for_each_channel_group(output, uses_planes, [&](Range channels) {
    const BufferView source = input.crop_channels(channels);
    const BufferView destination = output.crop_channels(channels);
    const BufferView map = uses_planes && arguments.map.channels > 1
                               ? arguments.map.crop_channels(channels)
                               : arguments.map;
    // With a gain for every sample, a row is one channel. An X is copied like alpha.
    const kernels::GainKey key{input.type, map.type,
                               map.channels == source.channels ? 1 : source.channels,
                               map.channels == source.channels ? 1 : map.channels,
                               arguments.has_alpha || destination.has_x};
    const auto launch = [&](const KernelBuffer& samples, const KernelBuffer& gains,
                            const KernelBuffer& black, const KernelBuffer& result) {
      run_kernel(context, key, samples, gains, black, arguments.dark.has_value(), arguments.white,
                 arguments.rounding == Rounding::truncate, result);
    };
    if (arguments.dark) {
      for_each_pixel_band(
          context, std::array{source, map, dark.crop_channels(channels), destination}, launch);
      return;
    }
    for_each_pixel_band(
        context, std::array{source, map, destination},
        [&](const KernelBuffer& samples, const KernelBuffer& gains, const KernelBuffer& result) {
          launch(samples, gains, samples, result);
        });
  });
}

}  // namespace pixlathe::detail
