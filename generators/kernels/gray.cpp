// gray: a weighted sum of the color channels.
#include <Halide.h>

#include <array>
#include <cstdint>

#include "algorithm/pixel.h"
#include "kernel_generator.h"
#include "schedule/cpu/channel_sum.h"
#include "schedule/pointwise.h"

namespace pixlathe::generators {
namespace {

class Gray : public KernelGenerator<Gray> {
 public:
  /// 1, or 2 to keep the alpha of a four-channel input.
  GeneratorParam<int> output_channels{"output_channels", 1};

  Input<Buffer<void, 2>> input{"input"};
  /// In the input's channel order. For integer samples they are whole numbers, in Q15.
  Input<float[3]> weights{"weights"};  // NOLINT(modernize-avoid-c-arrays)
  Input<int32_t> offset{"offset"};     ///< 16384 to round, 0 to truncate.
  Output<Buffer<void, 2>> output{"output"};

  void configure() { set_types(type, input, output); }

  void generate() {
    const std::array<Expr, 3> factors{weights[0], weights[1], weights[2]};
    const auto compute_level = [&](const Samples& color, const Expr& x) {
      const Expr i = x * channels;
      return compute_luma({color(i), color(i + 1), color(i + 2)}, factors, offset);
    };

    if (!is_gpu_target() && input.type().is_uint() && output_channels == 1) {
      CpuChannelSumSchedule(get_target(), input, channels, factors, offset)
          .write(output, compute_level);
      return;
    }
    Pointwise loop(get_target(), output, output_channels, type);
    const Samples color = loop.read(input, channels);
    loop.write_pixels([&](const Expr& x, int c) {
      return c == 1 ? color(x * channels + 3) : compute_level(color, x);
    });
  }
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::Gray, gray)
