// From accumulators to samples, in arithmetic that every target evaluates alike.
#pragma once

#include "kernel_abi.h"
#include "lowering/expressions.h"

namespace pixlathe::generators {

/// The largest value of an integer sample, or 1 for a float.
inline int get_full_scale(Type type) { return type.is_float() ? 1 : (1 << type.bits()) - 1; }

constexpr int infinity_bits = 0x7F800000;

/// Tested on the bits, because every backend is free to assume that floats are finite.
inline Expr is_not_a_number(const Expr& value) {
  return (Halide::reinterpret<int32_t>(value) & 0x7FFFFFFF) > infinity_bits;
}

/// A float as a sample of `type`: saturated, then rounded toward zero.
inline Expr float_to_sample(Type type, const Expr& value) {
  if (type.is_float()) {
    return value;
  }
  // Casting a float that is out of range is undefined, so the clamp comes first.
  const auto top = static_cast<float>(get_full_scale(type));
  return Halide::saturating_cast(type, Halide::cast<int32_t>(clamp(value, 0.0F, top)));
}

/// The last step of every filter. The offsets carry both the bias and the rounding mode.
struct OutputConversion {
  Expr offset;  ///< Added to an integer sum, in its units.
  Expr shift;   ///< The fraction bits that an integer sum then drops.
  Expr bias;    ///< Added to a float sum.

  Expr operator()(Type type, const Expr& sum) const {
    if (sum.type().is_float()) {
      return float_to_sample(type, sum + bias);
    }
    if (type.is_float()) {
      return Halide::cast<float>(sum);
    }
    return Halide::saturating_cast(type, (sum + offset) >> Halide::cast<uint32_t>(shift));
  }
};

/// floor(numerator / denominator) for positive numbers, exact for a quotient under 2^16.
/// No target divides integer vectors, and their float divisions differ in the last bits, so a
/// float estimate that errs low is corrected from its remainder.
inline Expr divide_exactly(const Expr& numerator, const Expr& denominator) {
  using Halide::cast;
  const Expr ratio = cast<float>(numerator) / cast<float>(denominator);
  const Expr estimate = cast<int32_t>(ratio * (1 - 0x1p-18F));
  return estimate + select(numerator - estimate * denominator >= denominator, 1, 0);
}

/// sample * weight as a term that may be summed in any order with the same result: one IEEE
/// multiplication, rounded to an integer. The caller scales the weights to fill 30 bits.
inline Expr multiply_reproducibly(const Expr& sample, const Expr& weight) {
  return Halide::cast<int32_t>(round(Halide::cast<float>(sample) * weight));
}

}  // namespace pixlathe::generators
