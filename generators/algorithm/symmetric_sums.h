// Filters of bytes whose taps are symmetric, non-negative and sum to 1, in Q15. A tap multiplies
// the sum of the two samples that share it.
#pragma once

#include "algorithm/rounding.h"

namespace pixlathe::generators {

/// Sums that stay in 16 bits, since each product is rounded to a 64th of a level before it is
/// added. A CPU does that in one instruction.
///
/// A GPU gets the same from one fused multiply-add, because its sum is a float so large that it has
/// no fraction bits. That rounds ties to even, so the runtime chooses taps that leave no ties, and
/// gives them to a GPU as floats that include the scale.
class RoundedSums {
 public:
  explicit RoundedSums(const Halide::Target& target) : target_(target) {}

  [[nodiscard]] Expr start(const Expr& value) const {
    return is_gpu_target() ? Halide::cast<float>(value) + rounding_offset
                           : Halide::cast<int16_t>(value);
  }

  /// A CPU takes `values` in 64ths of a level in both passes.
  [[nodiscard]] Expr add(const Expr& sum, const Expr& values, const Expr& tap) const {
    if (!is_gpu_target()) {
      return sum + Halide::cast<int16_t>(
                       rounding_shift_right(widening_mul(values, tap), abi::symmetric_tap_bits));
    }
    return multiply_add_fused(target_, values, tap, sum);
  }

  /// A finished sum, as a value for the second pass.
  [[nodiscard]] Expr get_value(const Expr& sum) const {
    return is_gpu_target() ? sum - rounding_offset : sum;
  }

  /// A finished sum of the second pass, which such taps keep in range.
  [[nodiscard]] Expr convert_to_byte(const Expr& sum) const {
    return is_gpu_target() ? Halide::cast<uint8_t>(Halide::reinterpret<uint32_t>(sum) >>
                                                   abi::symmetric_fraction_bits)
                           : Halide::saturating_cast<uint8_t>(sum >> abi::symmetric_fraction_bits);
  }

 private:
  static constexpr float rounding_offset = 0x1.8p23F;

  [[nodiscard]] bool is_gpu_target() const { return target_.has_gpu_feature(); }

  Halide::Target target_;
};

/// The two values at distance k from the center, added; or the center's alone.
inline Expr fold_pair(const Values& value, const Expr& k) {
  return is_constant(k, 0) ? value(0) : value(-k) + value(k);
}

/// The sum along one axis: how it starts, and how it takes in the values at distance k.
struct FoldedPass {
  Expr start;
  std::function<Expr(const Expr& sum, const Values& value, const Expr& k)> add;

  [[nodiscard]] Expr sum_unrolled(const Values& value, int radius) const {
    Expr sum = start;
    for (int k = 0; k <= radius; ++k) {
      sum = add(sum, value, k);
    }
    return sum;
  }
};

}  // namespace pixlathe::generators
