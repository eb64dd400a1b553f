// symmetric: u8 blurs, in one pass over memory.
#include <Halide.h>

#include <cstdint>

#include "algorithm/alpha.h"
#include "algorithm/symmetric_sums.h"
#include "kernel_abi.h"
#include "kernels/filter.h"
#include "lowering/cpu_vectors.h"
#include "lowering/expressions.h"
#include "schedule/cpu/filter.h"
#include "schedule/cpu/symmetric_filter.h"
#include "schedule/gpu/passes.h"
#include "schedule/gpu/tiles.h"
#include "schedule/gpu/window.h"

namespace pixlathe::generators {
namespace {

/// Every channel by itself. `offset` carries the rounding mode.
class SymmetricFilterU8 : public TwoPassFilter<SymmetricFilterU8> {
 public:
  Output<Buffer<uint8_t, 2>> output{"output"};

  void configure() {
    set_types(type, input);
    set_types(is_gpu_target() ? Halide::Float(32) : Halide::Int(16), taps);
  }

  void generate() {
    describe_taps();
    const RoundedSums sums(get_target());
    const FoldedPass down{sums.start(-abi::symmetric_midpoint),
                          [&](const Expr& sum, const Values& sample, const Expr& k) {
                            return sums.add(sum, load_folded_pair(sample, k), get_vertical_tap(k));
                          }};
    const FoldedPass across{sums.start(abi::symmetric_midpoint + offset),
                            [&](const Expr& sum, const Values& value, const Expr& k) {
                              return sums.add(sum, fold_pair(value, k), get_horizontal_tap(k));
                            }};
    is_gpu_target() ? schedule_for_gpu(sums, down, across) : schedule_for_cpu(sums, down, across);
  }

 private:
  Expr load_folded_pair(const Values& sample, const Expr& k) {
    constexpr int level = 1 << abi::symmetric_fraction_bits;
    if (is_gpu_target()) {
      return fold_pair(sample, k);
    }
    return add_scaled_pair(get_target(), sample(-k), sample(k),
                           is_constant(k, 0) ? level / 2 : level);
  }

  void schedule_for_cpu(const RoundedSums& sums, const FoldedPass& down, const FoldedPass& across) {
    CpuSymmetricFilterSchedule(get_target(), input, output, pixel_samples, get_border(), fills_rows,
                               shift_x * pixel_samples, taps.width())
        .write(down, across, [&](const Expr& sum) { return sums.convert_to_byte(sum); });
  }

  void schedule_for_gpu(const RoundedSums& sums, const FoldedPass& down, const FoldedPass& across) {
    GpuPasses passes(output, size, channels);
    const Func total = passes.run(
        load_window_into_registers(passes.get_column_region(), Window::Form::floats,
                                   passes.get_column_level()),
        [&](const Values& value) { return sums.get_value(down.sum_unrolled(value, size / 2)); },
        [&](const Values& value) { return across.sum_unrolled(value, size / 2); });
    passes.store(sums.convert_to_byte(get_thread_element(total, u, v)));
  }
};

/// With straight alpha. Premultiplied bytes need all 16 bits, so these sums are exact, in 32.
/// Both rows of taps sum to exactly 1, and `offset` and `shift` are those of unpremultiply().
class SymmetricAlphaFilterU8 : public TwoPassFilter<SymmetricAlphaFilterU8> {
 public:
  Output<Buffer<uint8_t, 2>> output{"output"};

  void configure() {
    set_types(type, input);
    set_types(Halide::Int(16), taps);
  }

  void generate() {
    describe_taps();
    is_gpu_target() ? schedule_for_gpu() : schedule_for_cpu();
  }

 private:
  /// Ties go down: Halide would guard the usual rounding against an overflow that cannot happen.
  static Expr round_intermediate(const Expr& sum) {
    return (sum + ((1 << (abi::symmetric_tap_bits - 1)) - 1)) >> abi::symmetric_tap_bits;
  }

  /// The formula: premultiply(), both passes with round_intermediate() between them, then this.
  Expr convert_sum(const Expr& sum, const Expr& alpha_sum, const Expr& index) {
    return unpremultiply(type, sum, alpha_sum, is_last_channel(index, channels), get_conversion());
  }

  void schedule_for_gpu() {
    GpuPasses passes(output, size, channels);
    const Func bytes =
        load_window(input, make_window(passes.get_column_region()), passes.get_column_level());
    Func samples("premultiplied");
    const Expr alpha = get_last_channel_index(u, channels);
    get_thread_element(samples, u, v) = cast<int32_t>(
        premultiply(type, get_thread_element(bytes, u, v), get_thread_element(bytes, alpha, v),
                    is_last_channel(u, channels)));
    keep_in_registers(samples, passes.get_column_level());
    const auto sum_with_taps = [&](const Values& tap, const Values& value) {
      const FoldedPass pass{0, [&](const Expr& sum, const Values& values, const Expr& k) {
                              return sum + fold_pair(values, k) * cast<int32_t>(tap(k));
                            }};
      return pass.sum_unrolled(value, size / 2);
    };
    const Func total = passes.run(
        samples,
        [&](const Values& value) {
          return round_intermediate(
              sum_with_taps([&](const Expr& k) { return get_vertical_tap(k); }, value));
        },
        [&](const Values& value) {
          return sum_with_taps([&](const Expr& k) { return get_horizontal_tap(k); }, value);
        });
    passes.store(
        convert_sum(get_thread_element(total, u, v), get_thread_element(total, alpha, v), u));
  }

  /// A CPU multiplies signed pairs, so the values are lowered by 2^15 while they are filtered.
  void schedule_for_cpu() {
    constexpr int sign_offset = 1 << 15;
    output.dim(0).set_extent(output.width() / channels * channels);
    CpuFilterSchedule filter = make_cpu_schedule(output, taps.width(), taps.width());
    filter.set_input_transform(channels, [&](const Expr& sample, const Expr& alpha) {
      return cast<int16_t>(premultiply(type, sample, alpha, is_last_channel(i, channels)) ^
                           sign_offset);
    });
    const Func sums = correlate_two_passes(filter, [](const Expr& column) {
      return saturating_cast(Halide::Int(16), round_intermediate(column));
    });
    const Expr sum = sums(i, parity, pair) + (sign_offset << abi::symmetric_tap_bits);
    filter.write(convert_sum(sum, broadcast_last_channel(sum, channels), i));
  }
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::SymmetricFilterU8, symmetric)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::SymmetricAlphaFilterU8, symmetric_alpha)
