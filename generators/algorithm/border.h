// What lies outside an image.
#pragma once

#include "algorithm/rounding.h"

namespace pixlathe::generators {

/// A border rule chosen at run time.
struct Border {
  using enum abi::BorderMode;

  Expr mode;
  Expr value;  ///< The constant, as a float.

  /// The coordinate in [0, size) that the rule maps `position` to.
  [[nodiscard]] Expr map_index(const Expr& position, const Expr& size) const {
    const Expr mirror = select(has_mode(reflect), 2 * size - 1, 2 * size - 2);
    const Expr period = select(has_mode(wrap), size, has_mode(reflect), 2 * size, max(mirror, 1));
    // Exact for coordinates under 2^21, in a fifth of the instructions of an integer remainder.
    const Expr period_count =
        floor((Halide::cast<float>(position) + 0.5F) * (1.0F / Halide::cast<float>(period)));
    const Expr phase = position - Halide::cast<int32_t>(period_count) * period;
    const Expr folded = select(phase < size, phase, mirror - phase);
    return clamp(select(has_mode(replicate) || has_mode(constant), position, folded), 0, size - 1);
  }

  /// The same for a sample of a flat row, `length` samples long.
  [[nodiscard]] Expr map_sample_index(const Expr& position, const Expr& length,
                                      const Expr& channels) const {
    return map_index(position / channels, length / channels) * channels + position % channels;
  }

  /// `sample`, or the constant where that rule applies and `is_inside` is false.
  [[nodiscard]] Expr fill(const Expr& is_inside, const Expr& sample) const {
    return select(is_inside || !has_mode(constant), sample, cast(sample.type(), value));
  }

  [[nodiscard]] Expr is_constant() const { return has_mode(constant); }

 private:
  [[nodiscard]] Expr has_mode(abi::BorderMode rule) const { return mode == static_cast<int>(rule); }
};

}  // namespace pixlathe::generators
