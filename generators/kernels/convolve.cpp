// convolve: correlation with a 2-D kernel given at run time.
#include <Halide.h>

#include <functional>

#include "algorithm/alpha.h"
#include "algorithm/arithmetic.h"
#include "kernels/filter.h"
#include "lowering/word_lanes.h"
#include "schedule/cpu/filter.h"
#include "schedule/gpu/correlation.h"
#include "schedule/gpu/tiles.h"
#include "schedule/gpu/window.h"

namespace pixlathe::generators {
namespace {

/// `taps` is indexed (column, row).
class Convolve : public Filter<Convolve> {
 public:
  GeneratorParam<Arithmetic> arithmetic{"arithmetic", Arithmetic::floating, get_arithmetic_names()};
  GeneratorParam<Type> output_type{"output_type", Halide::UInt(8)};

  /// Whether the last of four channels is copied. Only an unrolled kernel does that.
  Input<bool> copies_alpha{"copies_alpha"};
  Output<Buffer<void, 2>> output{"output"};

  void configure() {
    set_types(type, input);
    set_types(get_tap_type(arithmetic), taps);
    set_types(output_type, output);
  }

  void generate() {
    describe_taps();
    if (!is_gpu_target()) {
      schedule_for_cpu();
    } else if (size == 0) {
      schedule_looped_for_gpu();
    } else {
      schedule_unrolled_for_gpu();
    }
  }

 private:
  /// The formula. A schedule supplies `correlate`, which sums the input's samples times some taps.
  Expr compute_sample(const std::function<Expr(const Taps&)>& correlate) {
    const auto correlate_with = [&](const auto& get_part) {
      return correlate([&](const Expr& kx, const Expr& ky) { return get_part(taps(kx, ky)); });
    };
    if (arithmetic == Arithmetic::fixed32) {
      return get_conversion()(output_type, SplitTap::join(correlate_with(SplitTap::get_coarse_part),
                                                          correlate_with(SplitTap::get_fine_part)));
    }
    return get_conversion()(output_type, correlate_with([](const Expr& tap) { return tap; }));
  }

  void schedule_for_cpu() {
    CpuFilterSchedule filter = make_cpu_schedule(output, taps.width(), taps.height());
    filter.write(compute_sample([&](const Taps& kernel) -> Expr {
      return filter.correlate(kernel, taps.width(), taps.height(), filter.get_vector_level())(
          i, parity, pair);
    }));
  }

  void schedule_looped_for_gpu() {
    GpuTiles tiles(output, {4, 8, 32, 4});
    tiles.store(compute_sample([&](const Taps& kernel) {
      return correlate_in_loop(
          tiles, input, [&](const Region& region) { return make_window(region); }, kernel,
          taps.width(), taps.height(), pixel_samples);
    }));
  }

  /// Small kernels, with the whole window in registers.
  void schedule_unrolled_for_gpu() {
    const bool is_fixed = arithmetic == Arithmetic::fixed16;
    const bool uses_byte_products = is_fixed && has_byte_products(get_target());
    const int radius = size / 2;
    const int width = input.type().is_float() ? 4 : 8;
    const int height = input.type().bits() == 8 ? 6 : 4;
    GpuTiles tiles(output, {width, height, 32, 4});
    const Region region{tiles.get_x(),     tiles.get_y() - radius, width,
                        height + size - 1, radius * channels,      tiles.is_needed()};
    const UnrolledCorrelation correlation(
        tiles,
        load_window_into_registers(
            region, uses_byte_products ? Window::Form::columns : Window::Form::floats,
            tiles.get_thread_level()),
        size, channels);

    // Integer sums take the output conversion along, which saves instructions for each sample.
    const Taps kernel = [&](const Expr& kx, const Expr& ky) -> Expr { return taps(kx, ky); };
    Expr result;
    if (uses_byte_products) {
      result = correlation.sum_bytes(kernel, get_conversion());
    } else if (is_fixed) {
      result = correlation.sum_bytes_as_floats(kernel, get_conversion());
    } else {
      result = compute_sample([&](const Taps& weights) { return correlation.sum_floats(weights); });
    }
    const Expr center = correlation.get_center(type);
    tiles.store(channels == 4 ? select(copies_alpha && is_last_channel(u, 4), center, result)
                              : result);
  }
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::Convolve, convolve)
