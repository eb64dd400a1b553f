// Straight alpha through a filter: color is weighted by alpha on the way in, and divided by the
// filtered alpha on the way out.
#pragma once

#include "algorithm/rounding.h"

namespace pixlathe::generators {

/// The last channel of the pixel that holds sample i.
inline Expr get_last_channel_index(const Expr& i, int channels) {
  return i / channels * channels + (channels - 1);
}

/// For 2 or 4 channels. A remainder here would make Halide take the channels apart.
inline Expr is_last_channel(const Expr& i, int channels) { return (i | (channels - 1)) == i; }

/// color * alpha, or alpha * full scale for the alpha channel. Bytes stay integers: a compiler may
/// regroup a float product with the tap that multiplies it next, and change its last bit.
inline Expr premultiply(Type type, const Expr& sample, const Expr& alpha, const Expr& is_alpha) {
  const Type wide = type.bits() == 8 ? Halide::UInt(16) : Halide::Float(32);
  return select(is_alpha, Halide::cast(wide, get_full_scale(type)), cast(wide, sample)) *
         cast(wide, alpha);
}

/// The sample of `type` for filtered sums of premultiply(). Color is 0 where alpha is.
inline Expr unpremultiply(Type type, const Expr& sum, const Expr& alpha_sum, const Expr& is_alpha,
                          const OutputConversion& conversion) {
  using Halide::cast;
  const auto full = static_cast<float>(get_full_scale(type));
  if (sum.type().is_float()) {
    const Expr alpha = conversion(type, alpha_sum / full);
    const Expr is_visible = alpha > cast(type, 0);
    const Expr color = conversion(type, sum * full / select(is_visible, alpha_sum, 1.0F));
    return select(is_alpha, alpha, is_visible, color, cast(type, 0));
  }
  // Bytes: `shift` leaves abi::alpha_fraction_bits, and `offset` is half an alpha level to round or
  // a little to truncate. Faint pixels round regardless, or truncation would darken flat areas.
  const Expr shift = cast<uint32_t>(conversion.shift);
  const Expr weight = max(alpha_sum >> shift, 1);
  const Expr alpha = weight + conversion.offset;
  const Expr rounding =
      min(select(conversion.offset == abi::alpha_level / 2, INT32_MAX, conversion.offset * 255),
          weight / 2);
  const Expr color = select(alpha >= abi::alpha_level, max(sum >> shift, 0) * 255 + rounding, 0);
  return Halide::saturating_cast(type, divide_exactly(select(is_alpha, alpha, color),
                                                      select(is_alpha, abi::alpha_level, weight)));
}

}  // namespace pixlathe::generators
