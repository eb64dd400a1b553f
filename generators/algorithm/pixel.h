// The formulas of the operations that look at one pixel at a time.
#pragma once

#include "algorithm/rounding.h"

namespace pixlathe::generators {

/// The weighted sum of three samples. For integers the weights are Q15, summing to at most 1.01,
/// and `offset` is 16384 to round or 0 to truncate.
Expr compute_luma(const std::array<Expr, 3>& color, const std::array<Expr, 3>& weights,
                  const Expr& offset);

/// Whether decode_gain() gives so few bits that apply_gain() may be told that it
/// `has_exact_product`.
inline bool has_exact_half_product(const Halide::Target& target, Type sample, Type stored) {
  return !target.has_gpu_feature() && sample == Halide::UInt(8) && stored == Halide::UInt(16);
}

/// clamp((sample - dark) * gain, 0, white). `gain` comes from decode_gain(); a uint8 means gain /
/// 255. Float samples are not clamped.
Expr apply_gain(const Expr& sample, const Expr& dark, const Expr& gain, const Expr& white,
                const Expr& truncate, bool has_exact_product = false);

/// `a` where the mask exceeds the threshold, otherwise `b`.
inline Expr select_by_mask(const Expr& a, const Expr& b, const Expr& mask, const Expr& threshold) {
  return select(mask > threshold, a, b);
}

/// (a * mask + b * (255 - mask)) / 255, rounded to nearest.
Expr blend_by_mask(const Halide::Target& target, const Expr& a, const Expr& b, const Expr& mask);

/// The same mix of two straight-alpha colors, each weighted by its alpha.
Expr blend_by_mask_and_alpha(const Expr& a, const Expr& a_alpha, const Expr& b, const Expr& b_alpha,
                             const Expr& mask);

/// One sample of a premultiplied pixel over another: over + under * (1 - over_alpha).
Expr composite_premultiplied(const Expr& over, const Expr& over_alpha, const Expr& under);

/// One color sample of a straight-alpha pixel over another. It is 0 where the result's alpha is.
Expr composite_straight(const Expr& over, const Expr& over_alpha, const Expr& under,
                        const Expr& under_alpha);

/// A sample of a gain map as apply_gain() takes it for a `sample` type. A uint16 holds the bits of
/// a float16, which OpenCL buffers cannot portably be declared as.
Expr decode_gain(const Halide::Target& target, Type sample, const Expr& stored);

}  // namespace pixlathe::generators
