// The ways in which a filter can sum its products.
#pragma once

#include "algorithm/rounding.h"

namespace pixlathe::generators {

using abi::Arithmetic;

/// Tap (kx, ky) of a kernel.
using Taps = std::function<Expr(const Expr& kx, const Expr& ky)>;

inline std::map<std::string, Arithmetic> get_arithmetic_names() {
  return {{"fixed16", Arithmetic::fixed16},
          {"fixed32", Arithmetic::fixed32},
          {"floating", Arithmetic::floating}};
}

inline Type get_tap_type(Arithmetic arithmetic) {
  return arithmetic == Arithmetic::fixed16 ? Halide::Int(16) : Halide::Float(32);
}

/// One term of a sum: int32, or float for `floating`.
inline Expr multiply_tap(Arithmetic arithmetic, const Expr& sample, const Expr& tap) {
  using Halide::cast;
  switch (arithmetic) {
    case Arithmetic::fixed16:
      return cast<int32_t>(cast<int16_t>(sample)) * cast<int32_t>(tap);
    case Arithmetic::fixed32:
      return multiply_reproducibly(sample, tap);
    case Arithmetic::floating:
      break;
  }
  return cast<float>(sample) * tap;
}

/// A 2-D kernel of bytes in two integer sums, since no single one has the range: weights to 4096
/// in Q10, and what that leaves in Q20. 63 x 63 taps are then within 0.49 of a level.
struct SplitTap {
  static constexpr float scale = 1 << abi::split_tap_fraction_bits;

  static Expr get_coarse_part(const Expr& weight) {
    return Halide::cast<int32_t>(round(weight * scale));
  }
  static Expr get_fine_part(const Expr& weight) {
    return Halide::cast<int32_t>(round((weight * scale - round(weight * scale)) * scale));
  }
  /// The whole sum, in Q10.
  static Expr join(const Expr& coarse_sum, const Expr& fine_sum) {
    return coarse_sum + (fine_sum >> abi::split_tap_fraction_bits);
  }
};

}  // namespace pixlathe::generators
