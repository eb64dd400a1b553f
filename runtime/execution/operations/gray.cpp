#include "kernels/gray.h"  // IWYU pragma: keep

#include <array>

#include "base/buffer_view.h"
#include "execution/kernel_buffer.h"
#include "execution/operations.h"
#include "execution/run_kernel.h"
#include "execution/staging.h"
#include "kernel_abi.h"
#include "kernel_keys.h"
#include "pixlathe/operations.h"
#include "pixlathe/target.h"

namespace pixlathe::detail {

void run_gray(const ExecutionContext& context, const BufferView& input,
              const std::array<float, 3>& weights, Rounding rounding, const BufferView& output) {
  const int offset = rounding == Rounding::nearest ? 1 << (abi::luma_weight_bits - 1) : 0;
  for_each_pixel_band(context, std::array{input, output},
                      [&](const KernelBuffer& color, const KernelBuffer& result) {
                        run_kernel(context,
                                   kernels::GrayKey{input.type, input.channels, output.channels},
                                   color, weights[0], weights[1], weights[2], offset, result);
                      });
}

}  // namespace pixlathe::detail
