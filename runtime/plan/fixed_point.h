// Integer taps for filters of bytes, with a bound on the error that they cause.
#pragma once

#include <span>
#include <vector>

#include "kernel_abi.h"
#include "pixlathe/operations.h"

namespace pixlathe::detail {

/// Range and worst-case absolute error of an intermediate, in 8-bit code values (levels).
struct ValueBounds {
  double low = 0;
  double high = UINT8_MAX;
  double error = 0;       ///< The most that any differs from its exact value, on any image.
  int fraction_bits = 0;  ///< A stored 1 is 2^-fraction_bits of a level.

  [[nodiscard]] double get_magnitude() const { return std::max(-low, high); }
};

/// The error, in levels, up to which 16-bit taps are used. Under 1 keeps results within one level;
/// the rest covers the difference between the taps and the ideal filter.
constexpr double max_fixed_point_error = 0.6;

/// Sums below this are exact in a float, which lets a GPU use its faster units for them.
constexpr double max_exact_float_sum = 0x1p24;
/// Sums below this leave headroom in an int32 for any bias that matters.
constexpr double max_biased_sum = 0x1p29;
/// The same between passes, where there is no bias.
constexpr double max_unbiased_sum = 0x1.FFp30;

/// Each weight times 2^bits.
std::vector<double> scale_weights(std::vector<double> weights, int bits);

/// The values that rows of `width` weights can make of `input`, if summed without error.
ValueBounds propagate_bounds(const ValueBounds& input, std::span<const double> weights,
                             size_t width);

struct QuantizedTaps {
  std::vector<double> taps;  ///< Whole numbers that fit int16. Each row keeps its sum.
  ValueBounds sum;           ///< Its error is infinite if the weights do not fit at all.
};

/// The finest 16-bit taps whose sums stay below `limit`.
QuantizedTaps quantize_taps(const ValueBounds& input, std::span<const double> weights, size_t width,
                            double limit);

/// `sum` rounded to a 64th of a level, or to as few fraction bits as int16 needs.
ValueBounds round_bounds_to_int16(const ValueBounds& sum);

/// The arguments of the generators' OutputConversion.
struct OutputConversion {
  int offset = 0;
  int shift = 0;
  float bias = 0;

  /// Rounds to nearest between passes.
  static OutputConversion make_rounding_shift(int bits);
  /// To bytes from an integer sum. `is_exact` if a flat image gives a sum with no error.
  static OutputConversion from_integer_sum(const ValueBounds& sum, double bias, Rounding rounding,
                                           bool is_exact);
  /// To bytes with straight alpha, from integer sums of premultiplied ones.
  static OutputConversion from_premultiplied_sum(int fraction_bits, Rounding rounding);
  /// To any type from a float sum.
  static OutputConversion from_float_sum(abi::SampleType type, double bias, Rounding rounding);
};

}  // namespace pixlathe::detail
