// The reference for operations that do not filter.
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "support/reference.h"
#include "support/reference_image.h"

namespace pixlathe::test::reference {
namespace {

bool is_blue_first(Format format) {
  return format == Format::bgr || format == Format::bgra || format == Format::bgrx;
}

std::array<double, 3> q15(const GrayWeights& weights) {
  if (weights.green == bt601.green) {
    return {9798, 19235, 3735};
  }
  std::array fixed{std::round(weights.red * 32768), std::round(weights.green * 32768),
                   std::round(weights.blue * 32768)};
  if (std::abs(weights.red + weights.green + weights.blue - 1) < 1e-9) {
    *std::ranges::max_element(fixed) += 32768 - fixed[0] - fixed[1] - fixed[2];
  }
  return fixed;
}

}  // namespace

Expected gray(const ReferenceImage& input, Format output, const GrayOptions& options) {
  ReferenceImage result(input.width, input.height, output, input.type);
  result.premultiplied = input.premultiplied;
  const bool is_float = input.type == Type::f32;
  const auto& [red, green, blue] = options.weights;
  const std::array weights = is_float ? std::array{red, green, blue} : q15(options.weights);
  result.for_each([&](int x, int y, int c) {
    if (c == 1 || colour_count(input.format) == 1) {
      result.at(x, y, c) = input.at(x, y, c == 1 ? input.channels() - 1 : 0);
      return;
    }
    for (int k = 0; k < 3; ++k) {
      result.at(x, y) += weights.at(k) * input.at(x, y, is_blue_first(input.format) ? 2 - k : k) /
                         (is_float ? 1 : 32768);
    }
  });
  return {result, is_float ? 2e-5 : 0, options.rounding};
}

Expected select(const ReferenceImage& a, const ReferenceImage& b, const ReferenceImage& mask,
                int threshold) {
  ReferenceImage result = a;
  result.for_each([&](int x, int y, int c) {
    result.at(x, y, c) = (mask.at(x, y) > threshold ? a : b).at(x, y, c);
  });
  return {result};
}

Expected blend(const ReferenceImage& a, const ReferenceImage& b, const ReferenceImage& mask) {
  ReferenceImage result = a;
  const int last = a.channels() - 1;
  result.for_each([&](int x, int y, int c) {
    const bool by_alpha = a.has_straight_alpha() && c != last;
    const double share_a = mask.at(x, y) * (by_alpha ? a.at(x, y, last) : 1);
    const double share_b = (255 - mask.at(x, y)) * (by_alpha ? b.at(x, y, last) : 1);
    const double total = share_a + share_b;
    result.at(x, y, c) =
        total == 0 ? 0 : (a.at(x, y, c) * share_a + b.at(x, y, c) * share_b) / total;
  });
  const double integer_tolerance = a.has_straight_alpha() ? 1 : 0;
  return {result, a.type == Type::f32 ? 2e-5 : integer_tolerance, Rounding::nearest,
          a.has_straight_alpha()};
}

Expected gain(const ReferenceImage& input, const ReferenceImage& map, const ReferenceImage* dark,
              const GainOptions& options) {
  ReferenceImage result = input;
  const bool is_float = input.type == Type::f32;
  result.for_each([&](int x, int y, int c) {
    if (c >= colour_count(input.format)) {
      return;
    }
    const auto signal =
        static_cast<float>(input.at(x, y, c) - (dark != nullptr ? dark->at(x, y, c) : 0));
    const double factor = map.at(x, y, map.channels() == 1 ? 0 : c);
    double value =
        map.type == Type::u8 ? signal * factor / 255 : signal * static_cast<float>(factor);
    value = std::isnan(value) ? 0 : value;
    if (!is_float) {
      value = std::clamp<double>(value, 0,
                                 options.white.value_or(static_cast<int>(input.full_scale())));
      value = options.rounding == Rounding::nearest ? std::nearbyint(value) : std::floor(value);
    }
    result.at(x, y, c) = is_float ? static_cast<float>(value) : value;
  });
  return {result};
}

Expected zoom(const ReferenceImage& input, int factor) {
  ReferenceImage result = input.make_blank({input.width * factor, input.height * factor});
  result.for_each(
      [&](int x, int y, int c) { result.at(x, y, c) = input.at(x / factor, y / factor, c); });
  return {result};
}

Expected overlay_on_fill(const ReferenceImage& input, Expected fill, bool composites) {
  const ReferenceImage under = fill.exact;
  const int left = (under.width - input.width) / 2;
  const int top = (under.height - input.height) / 2;
  if (!composites || !has_alpha(input.format)) {
    fill.photo = {under.size(), left, top};
    fill.photo_size = input.size();
    input.for_each(
        [&](int x, int y, int c) { fill.exact.at(x + left, y + top, c) = input.at(x, y, c); });
    return fill;
  }
  const int last = input.channels() - 1;
  input.for_each([&](int x, int y, int c) {
    const bool by_alpha = input.has_straight_alpha() && c != last;
    const double alpha = input.at(x, y, last) / input.full_scale();
    const double over_weight = by_alpha ? alpha : 1;
    const double under_weight =
        (1 - alpha) * (by_alpha ? under.at(x + left, y + top, last) / input.full_scale() : 1);
    const double sum =
        input.at(x, y, c) * over_weight + under.at(x + left, y + top, c) * under_weight;
    const double total = by_alpha ? over_weight + under_weight : 1;
    fill.exact.at(x + left, y + top, c) = total > 0 ? sum / total : 0;
  });
  // The fill is rounded before the image goes over it.
  fill.tolerance += input.type == Type::f32 ? 2e-5 : 1;
  fill.by_alpha = input.has_straight_alpha();
  return fill;
}

Expected square(const ReferenceImage& input, Size canvas, const Color& color, bool composites) {
  ReferenceImage result = input.make_blank(canvas);
  result.for_each([&](int x, int y, int c) {
    const int part = is_blue_first(input.format) && c < 3 ? 2 - c : c;
    const double weight = has_alpha(input.format) && input.premultiplied ? color[3] : 1;
    result.at(x, y, c) = static_cast<float>(
        (input.is_alpha(c) ? color[3] : color.at(part) * weight) * input.full_scale());
  });
  return overlay_on_fill(input, {result}, composites);
}

}  // namespace pixlathe::test::reference
