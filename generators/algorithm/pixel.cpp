#include "algorithm/pixel.h"

#include <Halide.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "algorithm/rounding.h"
#include "kernel_abi.h"
#include "lowering/expressions.h"

namespace pixlathe::generators {

using Halide::cast;

namespace {

/// value * level / 255, rounded once. Float division differs between targets, so the significand
/// is divided as an integer, with a sticky last bit for the conversion to round on.
Expr multiply_by_fraction(const Expr& value, const Expr& level) {
  const Expr bits = Halide::reinterpret<uint32_t>(value);
  // The leading zeros of the level, which Halide cannot count in OpenCL.
  const Expr shift = 127 + 7 - (Halide::reinterpret<uint32_t>(cast<float>(level | 1)) >> 23);
  const Expr product = ((bits & 0x7FFFFF) | 0x800000) * (cast<uint32_t>(level) << shift);
  const Expr rest = product % 255 * 64;
  const Expr quotient = (product / 255 * 64 + rest / 255) | cast<uint32_t>(rest % 255 != 0);
  const Expr unit = Halide::reinterpret<float>((127 - 29 - shift) << 23);
  const Expr sign_and_exponent = Halide::reinterpret<float>(bits >> 23 << 23);
  return select(is_not_a_number(value), value,
                strict_float(cast<float>(quotient) * unit) * sign_and_exponent);
}

/// a * mask + b * (255 - mask) in the type of `a`.
Expr sum_by_mask(const Expr& a, const Expr& b, const Expr& mask) {
  const Expr weight = cast(a.type(), mask);
  return a * weight + b * (255 - weight);
}

Expr decode_half(const Halide::Target& target, const Expr& stored) {
  using Halide::Target;
  if (target.has_gpu_feature() ? !target.has_feature(Target::OpenCL)
                               : target.has_feature(Target::F16C)) {
    return cast<float>(Halide::reinterpret(Halide::Float(16), stored));
  }
  // Older CPUs and many OpenCL devices have no half type, and the latter flush subnormal floats.
  const Expr bits = cast<int32_t>(stored);
  const Expr magnitude = bits & 0x7FFF;
  const Expr rebased = (magnitude << 13) + select(magnitude >= 0x7C00, 224 << 23, 112 << 23);
  const Expr subnormal = Halide::reinterpret<int32_t>(cast<float>(magnitude) * 0x1p-24F);
  return Halide::reinterpret<float>(select(magnitude < 0x400, subnormal, rebased) |
                                    ((bits >> 15) << 31));
}

/// sum / weight as a sample of `type`, or 0 where the alpha, weight / weight_scale, rounds to 0.
Expr normalize_weighted_sum(Type type, const Expr& sum, const Expr& weight, int weight_scale) {
  if (type.is_float()) {
    return select(weight > 0, sum / weight, 0.0F);
  }
  const Expr result = sum.type().is_float()
                          ? float_to_sample(type, sum / max(weight, 1) + 0.5F)
                          : cast(type, divide_exactly(sum + weight / 2, max(weight, 1)));
  return select(weight > weight_scale / 2, result, cast(type, 0));
}

}  // namespace

Expr decode_gain(const Halide::Target& target, Type sample, const Expr& stored) {
  if (stored.type() == Halide::UInt(8)) {
    return stored;
  }
  if (has_exact_half_product(target, sample, stored.type())) {
    // In 16-bit lanes. A gain of 256 saturates any byte.
    const Expr magnitude = stored & 0x7FFF;
    return decode_half(target, select(cast<int16_t>(magnitude) > 0x7C00, 0,
                                      min(magnitude, 0x5C00) | (stored & 0x8000)));
  }
  Expr gain = stored.type().is_float() ? stored : decode_half(target, stored);
  if (sample.is_float()) {
    return gain;
  }
  // On the bits, which order as the numbers do: every backend may assume that floats are finite.
  const Expr bits = Halide::reinterpret<int32_t>(gain);
  const Expr saturating = Halide::reinterpret<int32_t>(Expr(0x1p24F));
  const Expr bounded = min(bits & INT32_MAX, saturating) | (bits & INT32_MIN);
  return Halide::reinterpret<float>(select(is_not_a_number(gain), 0, bounded));
}

Expr compute_luma(const std::array<Expr, 3>& color, const std::array<Expr, 3>& weights,
                  const Expr& offset) {
  const Type type = color[0].type();
  if (type.is_float()) {
    return color[0] * weights[0] + color[1] * weights[1] + color[2] * weights[2];
  }
  // 65535 * 1.01 * 2^15 needs all 32 bits.
  const Type wide = type.bits() == 16 ? Halide::UInt(32) : Halide::Int(32);
  Expr sum = cast(wide, offset);
  for (size_t c = 0; c < 3; ++c) {
    sum += cast(wide, color[c]) * cast(wide, weights[c]);
  }
  return Halide::saturating_cast(type, sum >> abi::luma_weight_bits);
}

Expr apply_gain(const Expr& sample, const Expr& dark, const Expr& gain, const Expr& white,
                const Expr& truncate, bool has_exact_product) {
  const Type type = sample.type();
  const bool fraction = gain.type() == Halide::UInt(8);
  if (type.is_float()) {
    if (fraction) {
      return multiply_by_fraction(sample - dark, gain);
    }
    return select(is_not_a_number(gain), 0.0F, (sample - dark) * gain);
  }
  const Expr limit = cast(type, white);
  if (fraction) {
    const Type wide = type.widen();
    const Expr signal = sample - min(sample, dark);
    const Expr half = cast(wide, select(truncate, 0, 127));
    return min(cast(type, (cast(wide, signal) * cast(wide, gain) + half) / 255), limit);
  }
  const Expr signal = cast<float>(cast<int32_t>(sample) - cast<int32_t>(dark));
  if (has_exact_product) {
    // The product is exact, so it may fuse with the rounding, and narrowing does the clamping.
    constexpr float whole = 0x1.8p23F;
    const Expr nearest =
        Halide::reinterpret<int32_t>(signal * gain + whole) - std::bit_cast<int32_t>(whole);
    return min(saturating_cast(type, select(truncate, cast<int32_t>(signal * gain), nearest)),
               limit);
  }
  // On the bits, where a GPU clamps in one instruction rather than three.
  const Expr bounded =
      Halide::reinterpret<float>(max(min(Halide::reinterpret<int32_t>(signal * gain),
                                         Halide::reinterpret<int32_t>(cast<float>(white))),
                                     0));
  // Adding 2^23 leaves a float no fraction bits, so it rounds to even as the fastest units can.
  const Expr nearest = Halide::reinterpret<int32_t>(bounded + 0x1p23F);
  return cast(type, select(truncate, cast<int32_t>(bounded), nearest));
}

Expr blend_by_mask(const Halide::Target& target, const Expr& a, const Expr& b, const Expr& mask) {
  const Type type = a.type();
  if (type.is_float()) {
    return sum_by_mask(a, b, mask) / 255.0F;
  }
  if (type.bits() == 8 && target.has_gpu_feature()) {
    // A GPU has no 16-bit lanes to gain from, and in 32 bits it divides by one multiplication.
    const Expr sum = sum_by_mask(cast<uint32_t>(a), cast<uint32_t>(b), mask) + 127;
    return cast(type, sum * 0x10102 >> 24);
  }
  const Type wide = type.widen();
  return cast(type, (sum_by_mask(cast(wide, a), cast(wide, b), mask) + 127) / 255);
}

Expr blend_by_mask_and_alpha(const Expr& a, const Expr& a_alpha, const Expr& b, const Expr& b_alpha,
                             const Expr& mask) {
  const Type type = a.type();
  const Type wide = type == Halide::UInt(8) ? Halide::Int(32) : Halide::Float(32);
  const Expr alpha = sum_by_mask(cast(wide, a_alpha), cast(wide, b_alpha), mask);
  const Expr color =
      sum_by_mask(cast(wide, a) * cast(wide, a_alpha), cast(wide, b) * cast(wide, b_alpha), mask);
  return normalize_weighted_sum(type, color, alpha, UINT8_MAX);
}

Expr composite_premultiplied(const Expr& over, const Expr& over_alpha, const Expr& under) {
  const Type type = over.type();
  if (type.is_float()) {
    return over + under * (1 - over_alpha);
  }
  const Type wide = type.widen();
  const int full = get_full_scale(type);
  const Expr visible = (cast(wide, under) * (full - over_alpha) + full / 2) / full;
  return Halide::saturating_add(over, cast(type, visible));
}

Expr composite_straight(const Expr& over, const Expr& over_alpha, const Expr& under,
                        const Expr& under_alpha) {
  const Type type = over.type();
  const Type wide = type == Halide::UInt(8) ? Halide::Int(32) : Halide::Float(32);
  const int full = get_full_scale(type);
  const Expr over_weight = cast(wide, over_alpha) * full;
  const Expr under_weight = cast(wide, under_alpha) * (full - cast(wide, over_alpha));
  return normalize_weighted_sum(type,
                                cast(wide, over) * over_weight + cast(wide, under) * under_weight,
                                over_weight + under_weight, full);
}

}  // namespace pixlathe::generators
