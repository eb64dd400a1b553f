// Pairs each operation's call with its reference.
#include <pixlathe/pixlathe.h>

#include <optional>
#include <vector>

#include "support/reference.h"
#include "support/reference_image.h"
#include "support/target_test.h"

namespace pixlathe::test {

using Inputs = const std::vector<ImageView>&;
using Output = const ImageView&;

Case make_gray_case(const ReferenceImage& input, const GrayOptions& options, Format output) {
  return {{input},
          reference::gray(input, output, options),
          [=](Inputs in, Output out, const Target& target) { gray(in[0], out, options, target); }};
}

Case make_select_case(const ReferenceImage& a, const ReferenceImage& b, const ReferenceImage& mask,
                      int threshold) {
  return {{a, b, mask},
          reference::select(a, b, mask, threshold),
          [=](Inputs in, Output out, const Target& target) {
            select(in[0], in[1], in[2], out, {threshold}, target);
          }};
}

Case make_blend_case(const ReferenceImage& a, const ReferenceImage& b, const ReferenceImage& mask) {
  return {
      {a, b, mask}, reference::blend(a, b, mask), [](Inputs in, Output out, const Target& target) {
        blend(in[0], in[1], in[2], out, target);
      }};
}

Case make_gain_case(const ReferenceImage& input, const ReferenceImage& map,
                    const std::optional<ReferenceImage>& dark, const GainOptions& options) {
  return {dark ? std::vector{input, map, *dark} : std::vector{input, map},
          reference::gain(input, map, dark ? &*dark : nullptr, options),
          [=](Inputs in, Output out, const Target& target) {
            GainOptions with_dark = options;
            with_dark.dark = in.size() > 2 ? std::optional(in[2]) : std::nullopt;
            gain(in[0], in[1], out, with_dark, target);
          }};
}

Case make_convolve_case(const ReferenceImage& input, const Kernel& kernel,
                        const ConvolveOptions& options) {
  return {{input},
          reference::convolve(input, kernel, options),
          [=](Inputs in, Output out, const Target& target) {
            convolve(in[0], kernel, out, options, target);
          }};
}

Case make_blur_case(const ReferenceImage& input, const BlurOptions& options) {
  return {{input},
          reference::blur(input, options),
          [=](Inputs in, Output out, const Target& target) { blur(in[0], out, options, target); }};
}

Case make_zoom_case(const ReferenceImage& input, int factor) {
  return {{input},
          reference::zoom(input, factor),
          [=](Inputs in, Output out, const Target& target) { zoom(in[0], factor, out, target); }};
}

Case make_resize_case(const ReferenceImage& input, Size size, const ResizeOptions& options) {
  return {
      {input},
      reference::resize(input, size, options),
      [=](Inputs in, Output out, const Target& target) { resize(in[0], out, options, target); }};
}

Case make_square_case(const ReferenceImage& input, Size canvas, const Color& color,
                      bool composites) {
  return {{input},
          reference::square(input, canvas, color, composites),
          [=](Inputs in, Output out, const Target& target) {
            square(in[0], out, {.color = color, .composite = composites}, target);
          }};
}

Case make_square_blur_case(const ReferenceImage& input, Size canvas,
                           const SquareBlurOptions& options) {
  return {{input},
          reference::square_blur(input, canvas, options),
          [=](Inputs in, Output out, const Target& target) {
            square_blur(in[0], out, options, target);
          }};
}

}  // namespace pixlathe::test
