#include "plan/fixed_point.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernel_abi.h"
#include "pixlathe/operations.h"

namespace pixlathe::detail {
namespace {

/// The sums of a row's positive values and of its negative ones.
struct SignedSums {
  double positive = 0;
  double negative = 0;

  void add(double value) { (value > 0 ? positive : negative) += value; }
  [[nodiscard]] double get_lowest(const ValueBounds& in) const {
    return positive * in.low + negative * in.high;
  }
  [[nodiscard]] double get_highest(const ValueBounds& in) const {
    return positive * in.high + negative * in.low;
  }
};

/// The largest n for which magnitude * 2^n <= limit.
int count_spare_bits(double magnitude, double limit) {
  return std::ilogb(limit / std::max(magnitude, 0x1p-40));
}

}  // namespace

std::vector<double> scale_weights(std::vector<double> weights, int bits) {
  for (double& weight : weights) {
    weight = std::ldexp(weight, bits);
  }
  return weights;
}

ValueBounds propagate_bounds(const ValueBounds& input, std::span<const double> weights,
                             size_t width) {
  ValueBounds output{0, 0, 0, input.fraction_bits};
  for (size_t row = 0; row < weights.size(); row += width) {
    SignedSums signs;
    for (const double weight : weights.subspan(row, width)) {
      signs.add(weight);
    }
    output.low = std::min(output.low, signs.get_lowest(input));
    output.high = std::max(output.high, signs.get_highest(input));
    output.error = std::max(output.error, (signs.positive - signs.negative) * input.error);
  }
  return output;
}

QuantizedTaps quantize_taps(const ValueBounds& input, std::span<const double> weights, size_t width,
                            double limit) {
  QuantizedTaps result{{}, propagate_bounds(input, weights, width)};
  // Any partial sum lies within the range of the whole one, give or take each tap's rounding.
  const double stored_input =
      std::ldexp(input.get_magnitude() + input.error + 1, input.fraction_bits);
  const double sum_magnitude = result.sum.get_magnitude() + result.sum.error;
  const double largest =
      std::abs(std::ranges::max(weights, {}, [](double w) { return std::abs(w); }));
  // With any bias, a result that does not saturate must still be exact.
  const int max_sum_bits = std::max(std::ilogb(limit / UINT8_MAX), 16);
  const double headroom = std::max(limit - stored_input * static_cast<double>(width), 1.0);
  const int bits = std::min({count_spare_bits(largest, INT16_MAX - 1),
                             count_spare_bits(sum_magnitude, headroom) - input.fraction_bits,
                             max_sum_bits - input.fraction_bits});

  double worst = 0;
  result.taps.reserve(weights.size());
  for (size_t row = 0; row < weights.size(); row += width) {
    // Rounding the running sum, not each tap, keeps the total and so keeps flat images flat.
    double running = 0;
    SignedSums errors;
    for (const double weight : weights.subspan(row, width)) {
      const double before = std::round(running);
      running += std::ldexp(weight, bits);
      result.taps.push_back(std::round(running) - before);
      errors.add(std::ldexp(result.taps.back(), -bits) - weight);
    }
    worst = std::max({worst, -errors.get_lowest(input), errors.get_highest(input)});
  }
  result.sum.fraction_bits += bits;
  const bool fits = result.sum.fraction_bits >= 1 && input.fraction_bits >= 0;
  result.sum.error += fits ? worst : INFINITY;
  return result;
}

ValueBounds round_bounds_to_int16(const ValueBounds& sum) {
  ValueBounds result = sum;
  result.fraction_bits =
      std::min({6, sum.fraction_bits - 1,
                count_spare_bits(sum.get_magnitude() + std::min(sum.error, 1.0), INT16_MAX - 1)});
  result.error += std::ldexp(0.5, -result.fraction_bits);
  return result;
}

OutputConversion OutputConversion::make_rounding_shift(int bits) {
  return {.offset = (1 << bits) / 2, .shift = bits};
}

OutputConversion OutputConversion::from_integer_sum(const ValueBounds& sum, double bias,
                                                    Rounding rounding, bool is_exact) {
  // Beyond this range every result saturates.
  const double useful_bias = std::clamp(bias, -sum.high - 2, UINT8_MAX + 2 - sum.low);
  const double truncation_guard = is_exact ? 0 : 1.0 / 128;
  const double rounding_offset = rounding == Rounding::nearest ? 0.5 : truncation_guard;
  // Through a float, so that kernels that add it as one agree.
  const auto offset =
      static_cast<float>(std::round(std::ldexp(useful_bias + rounding_offset, sum.fraction_bits)));
  return {static_cast<int>(offset), sum.fraction_bits, std::ldexp(offset, -sum.fraction_bits)};
}

OutputConversion OutputConversion::from_premultiplied_sum(int fraction_bits, Rounding rounding) {
  return {.offset = rounding == Rounding::nearest ? abi::alpha_level / 2 : 64,
          .shift = fraction_bits - abi::alpha_fraction_bits};
}

OutputConversion OutputConversion::from_float_sum(abi::SampleType type, double bias,
                                                  Rounding rounding) {
  // A float sum can fall just short of a whole number, which truncation must not turn into a level.
  constexpr double truncation_guard = 0.125;
  const double rounding_offset = rounding == Rounding::nearest ? 0.5 : truncation_guard;
  return {.bias =
              static_cast<float>(type == abi::SampleType::float32 ? bias : bias + rounding_offset)};
}

}  // namespace pixlathe::detail
