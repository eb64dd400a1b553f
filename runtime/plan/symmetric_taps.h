// The Q15 taps of the kernels in generators/kernels/symmetric.cpp.
#pragma once

#include <optional>

#include "plan/fixed_point.h"

namespace pixlathe::detail {

/// Whether an odd number of weights are symmetric, non-negative and sum to 1.
bool is_smoothing(std::span<const double> weights);

struct SymmetricTaps {
  std::vector<double> column;
  std::vector<double> row;
  OutputConversion conversion;
};

/// For 16-bit sums of rounded products, if those are accurate enough. With `uses_floats`, the taps
/// are those that give a GPU the same sums.
std::optional<SymmetricTaps> make_rounded_sum_taps(std::span<const double> column,
                                                   std::span<const double> row, Rounding rounding,
                                                   bool uses_floats);

/// For the exact sums of straight alpha, if the taps fit 16 bits.
std::optional<SymmetricTaps> make_exact_sum_taps(std::span<const double> column,
                                                 std::span<const double> row, Rounding rounding);

}  // namespace pixlathe::detail
