// Every operation by its definition, in float64, sharing nothing with the generators.
// Results are exact values: Expected says how near a sample has to come.
#pragma once

#include "support/reference_image.h"

namespace pixlathe::test {

struct Expected {
  ReferenceImage exact;
  /// For integers: levels from the exact value once rounded. For floats: from the value itself.
  double tolerance = 0;
  Rounding rounding = Rounding::nearest;
  /// Whether color was weighted by straight alpha, so that its error counts in proportion to that.
  bool by_alpha = false;
  /// A rectangle that must be exact whatever the tolerance.
  Placement photo = {};
  Size photo_size = {};

  /// Whether all targets must give the same bytes.
  [[nodiscard]] bool is_reproducible() const { return tolerance == 0 || exact.type == Type::u8; }
};

namespace reference {

Expected gray(const ReferenceImage& input, Format output, const GrayOptions& options);
Expected select(const ReferenceImage& a, const ReferenceImage& b, const ReferenceImage& mask,
                int threshold);
Expected blend(const ReferenceImage& a, const ReferenceImage& b, const ReferenceImage& mask);
Expected gain(const ReferenceImage& input, const ReferenceImage& map, const ReferenceImage* dark,
              const GainOptions& options);
Expected convolve(const ReferenceImage& input, const Kernel& kernel,
                  const ConvolveOptions& options);
Expected blur(const ReferenceImage& input, const BlurOptions& options);
Expected zoom(const ReferenceImage& input, int factor);
Expected resize(const ReferenceImage& input, Size size, const ResizeOptions& options = {});
Expected square(const ReferenceImage& input, Size canvas, const Color& color,
                bool composites = false);
/// `input`, centered on `fill`: over it by alpha if it `composites`, and otherwise replacing it.
Expected overlay_on_fill(const ReferenceImage& input, Expected fill, bool composites);
Expected square_blur(const ReferenceImage& input, Size canvas, const SquareBlurOptions& options);

}  // namespace reference
}  // namespace pixlathe::test
