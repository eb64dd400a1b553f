#include "plan/symmetric_taps.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kernel_abi.h"
#include "pixlathe/operations.h"
#include "plan/fixed_point.h"

namespace pixlathe::detail {
namespace {

constexpr double one = 1 << abi::symmetric_tap_bits;
constexpr double level = 1 << abi::symmetric_fraction_bits;

/// From the ends inward, each tap making up for the rounding of those before it.
template <typename Round>
std::vector<double> quantize_symmetric(std::span<const double> weights, const Round& round) {
  std::vector<double> taps(weights.size());
  const size_t center = weights.size() / 2;
  double exact_sum = 0;
  double rounded_sum = 0;
  for (size_t k = 0; k < center; ++k) {
    exact_sum += weights[k] * one;
    taps[k] = taps[weights.size() - 1 - k] = weights[k] > 0 ? round(exact_sum - rounded_sum) : 0;
    rounded_sum += taps[k];
  }
  taps[center] = round(one - 2 * rounded_sum);
  return taps;
}

double round_to_nonnegative(double tap) { return std::max(std::round(tap), 0.0); }
double round_to_int16(double tap) { return std::min<double>(round_to_nonnegative(tap), INT16_MAX); }

/// Times an odd tap, no value under 2^14 lies halfway between two results.
double round_to_odd_int16(double tap) {
  return std::clamp<double>(2 * std::floor(tap / 2) + 1, 1, INT16_MAX);
}

/// The worst-case error of a pass, in levels: each tap's error, and each product's rounding.
double bound_error(std::span<const double> taps, std::span<const double> weights) {
  const double tap_errors =
      std::transform_reduce(taps.begin(), taps.end(), weights.begin(), 0.0, std::plus(),
                            [](double tap, double weight) { return std::abs(tap / one - weight); });
  const size_t products = taps.size() / 2 + 1;
  return (tap_errors * abi::symmetric_midpoint + 0.5 * static_cast<double>(products)) / level;
}

/// What a pass makes of a flat image.
double sum_flat_image(std::span<const double> taps, double value) {
  const auto multiply = [](double a, double tap) { return std::floor(a * tap / one + 0.5); };
  double sum = multiply(value, taps[taps.size() / 2]);
  for (size_t k = 0; k < taps.size() / 2; ++k) {
    sum += multiply(2 * value, taps[k]);
  }
  return sum;
}

}  // namespace

bool is_smoothing(std::span<const double> weights) {
  constexpr double tolerance = 1e-6;
  const auto is_near = [](double a, double b) { return std::abs(a - b) <= tolerance; };
  return std::ranges::min(weights) >= 0 &&
         is_near(std::reduce(weights.begin(), weights.end()), 1) &&
         std::equal(weights.begin(), weights.end(), weights.rbegin(), is_near);
}

std::optional<SymmetricTaps> make_rounded_sum_taps(std::span<const double> column,
                                                   std::span<const double> row, Rounding rounding,
                                                   bool uses_floats) {
  SymmetricTaps taps{
      quantize_symmetric(column, round_to_int16), quantize_symmetric(row, round_to_odd_int16), {}};
  if (bound_error(taps.column, column) + bound_error(taps.row, row) > max_fixed_point_error) {
    return std::nullopt;
  }
  if (rounding == Rounding::nearest) {
    taps.conversion = OutputConversion::make_rounding_shift(abi::symmetric_fraction_bits);
  } else {
    // Truncation must not cost a flat image a level, so it adds back the most that one loses.
    constexpr double midpoint = abi::symmetric_midpoint;
    for (int value = 0; value <= UINT8_MAX; ++value) {
      const double sum =
          sum_flat_image(taps.row, sum_flat_image(taps.column, value * level) - midpoint) +
          midpoint;
      taps.conversion.offset =
          std::max(taps.conversion.offset, static_cast<int>(value * level - sum));
    }
  }
  if (uses_floats) {
    // The first pass multiplies 9-bit values, which leaves one bit to break ties upward.
    for (double& tap : taps.column) {
      tap = (tap + 0x1p-9) * level / one;
    }
    taps.row = scale_weights(std::move(taps.row), -abi::symmetric_tap_bits);
  }
  return taps;
}

std::optional<SymmetricTaps> make_exact_sum_taps(std::span<const double> column,
                                                 std::span<const double> row, Rounding rounding) {
  SymmetricTaps taps{quantize_symmetric(column, round_to_nonnegative),
                     quantize_symmetric(row, round_to_nonnegative),
                     OutputConversion::from_premultiplied_sum(abi::symmetric_tap_bits, rounding)};
  const bool fits = std::max(std::ranges::max(taps.column), std::ranges::max(taps.row)) < one;
  return fits ? std::optional(taps) : std::nullopt;
}

}  // namespace pixlathe::detail
