// The reference for convolve, blur, resize and square-blur.
#include <pixlathe/pixlathe.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <optional>
#include <vector>

#include "support/reference.h"
#include "support/reference_image.h"

namespace pixlathe::test::reference {
namespace {

/// The position that a border rule gives, found by walking back in; -1 for the constant.
int map_border_index(int at, int size, Border border) {
  while (at < 0 || at >= size) {
    if (border == Border::constant) {
      return -1;
    }
    if (border == Border::replicate || size == 1) {
      return at < 0 ? 0 : size - 1;
    }
    const int skip = border == Border::reflect101 ? 1 : 0;
    if (border == Border::wrap) {
      at += at < 0 ? size : -size;
    } else {
      at = at < 0 ? -1 - at + skip : 2 * size - 1 - at - skip;
    }
  }
  return at;
}

/// The weight of every source position for one output, then that of the constant.
using Weights = std::function<std::vector<double>(int output)>;

/// Filters the rows and transposes, so that two calls filter both axes.
ReferenceImage filter_and_transpose(const ReferenceImage& input, int outputs,
                                    const Weights& get_weights,
                                    const std::array<double, 4>& constant) {
  ReferenceImage result = input.make_blank({input.height, outputs});
  for (int o = 0; o < outputs; ++o) {
    const std::vector<double> weights = get_weights(o);
    for (int x = 0; x <= input.width; ++x) {
      for (int y = 0; y < input.height && weights[x] != 0; ++y) {
        for (int c = 0; c < input.channels(); ++c) {
          result.at(y, o, c) += weights[x] * (x < input.width ? input.at(x, y, c) : constant.at(c));
        }
      }
    }
  }
  return result;
}

Expected separable(ReferenceImage input, Size size, const Weights& across, const Weights& down,
                   double border_value) {
  const bool by_alpha = input.has_straight_alpha();
  const int last = input.channels() - 1;
  std::array<double, 4> constant{};
  constant.fill(border_value * (by_alpha ? border_value : 1));
  constant.at(last) = border_value;
  input.for_each([&](int x, int y, int c) {
    input.at(x, y, c) *= by_alpha && c != last ? input.at(x, y, last) : 1;
  });

  ReferenceImage result = filter_and_transpose(
      filter_and_transpose(input, size.width, across, constant), size.height, down, constant);
  result.for_each([&](int x, int y, int c) {
    if (by_alpha && c != last) {
      result.at(x, y, c) =
          result.at(x, y, last) > 0 ? result.at(x, y, c) / result.at(x, y, last) : 0;
    }
  });
  return {.exact = result, .tolerance = input.type == Type::f32 ? 2e-5 : 1, .by_alpha = by_alpha};
}

std::vector<double> normalize_weights(std::vector<double> weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::ranges::transform(weights, weights.begin(), [&](double weight) { return weight / sum; });
  return weights;
}

/// A Gaussian around `first` + o, in a zoom of an axis of `size`.
Weights gaussian(double sigma, std::optional<int> taps, int size, int zoom, int first,
                 Border border) {
  return [=](int o) {
    const int radius = taps ? *taps / 2 : static_cast<int>(7 * sigma) + 1;
    std::vector<double> weights(size + 1);
    for (int k = -radius; k <= radius; ++k) {
      const int at = map_border_index(first + o + k, size * zoom, border);
      weights[at < 0 ? size : at / zoom] +=
          k == 0 ? 1 : std::exp(-k * 1.0 * k / (2 * sigma * sigma));
    }
    return normalize_weights(weights);
  };
}

/// Above sigma 8, wider types may be off by a thousandth of the input's range.
Expected add_blur_tolerance(Expected expected, double sigma, std::optional<int> taps,
                            Rounding rounding) {
  if (sigma > 8 && !taps && expected.exact.type != Type::u8) {
    expected.tolerance = expected.exact.type == Type::u16 ? 65.535 : 3e-3;
  }
  expected.rounding = rounding;
  return expected;
}

Weights lanczos(int from, int to, double origin, double extent) {
  return [=](int o) {
    const auto sinc = [](double t) {
      return t == 0 ? 1 : std::sin(std::numbers::pi * t) / (std::numbers::pi * t);
    };
    const double scale = extent / to;
    std::vector<double> weights(from + 1);
    for (int at = 0; at < from; ++at) {
      const double t = (at + 0.5 - origin - (o + 0.5) * scale) / std::max(scale, 1.0);
      weights[at] = std::abs(t) < 3 ? sinc(t) * sinc(t / 3) : 0;
    }
    return normalize_weights(weights);
  };
}

}  // namespace

Expected convolve(const ReferenceImage& input, const Kernel& kernel,
                  const ConvolveOptions& options) {
  const bool valid = options.border == Border::valid;
  ReferenceImage result = input.make_blank({input.width - (valid ? kernel.width() - 1 : 0),
                                            input.height - (valid ? kernel.height() - 1 : 0)});
  result.type = options.float_output ? Type::f32 : input.type;
  const int left = valid ? 0 : kernel.width() / 2;
  const int top = valid ? 0 : kernel.height() / 2;
  std::ranges::fill(result.samples, options.bias);
  double sum = 0;
  for (int ky = 0; ky < kernel.height(); ++ky) {
    for (int kx = 0; kx < kernel.width(); ++kx) {
      const double weight = kernel.at(kx, ky);
      sum += std::abs(weight);
      result.for_each([&](int x, int y, int c) {
        const int column = map_border_index(x + kx - left, input.width, options.border);
        const int row = map_border_index(y + ky - top, input.height, options.border);
        result.at(x, y, c) +=
            weight * (column < 0 || row < 0 ? options.border_value : input.at(column, row, c));
      });
    }
  }
  result.for_each([&](int x, int y, int c) {
    if (input.is_alpha(c)) {
      result.at(x, y, c) =
          input.at(x + kernel.width() / 2 - left, y + kernel.height() / 2 - top, c);
    }
  });
  // A float cannot hold the sum with a bias more finely than its own last place.
  const double float_bound = 1e-5 * sum * (input.type == Type::f32 ? 2 : input.full_scale()) +
                             2e-7 * std::abs(options.bias);
  const double level_bound = result.type == Type::u16 && sum > 8 ? std::max(float_bound, 1.0) : 1;
  return {result, result.type == Type::f32 ? float_bound : level_bound, options.rounding};
}

Expected blur(const ReferenceImage& input, const BlurOptions& options) {
  const double sigma = options.sigma.value_or(options.taps.value_or(0) / 4.0);
  const auto axis = [&](int size) {
    return gaussian(sigma, options.taps, size, 1, 0, options.border);
  };
  return add_blur_tolerance(
      separable(input, input.size(), axis(input.width), axis(input.height), options.border_value),
      sigma, options.taps, options.rounding);
}

Expected resize(const ReferenceImage& input, Size size, const ResizeOptions& options) {
  const auto [x, y, width, height] =
      options.source.value_or(SourceRectangle{0, 0, 1.0 * input.width, 1.0 * input.height});
  return separable(input, size, lanczos(input.width, size.width, x, width),
                   lanczos(input.height, size.height, y, height), 0);
}

Expected square_blur(const ReferenceImage& input, Size canvas, const SquareBlurOptions& options) {
  const double sigma = options.sigma.value_or(
      options.taps ? *options.taps / 4.0 : 0.025 * std::min(canvas.width, canvas.height));
  const auto zoom = static_cast<int>(std::max(1.0 * canvas.width / input.width,
                                              1.0 * canvas.height / input.height)) +
                    1;
  const auto axis = [&](int size, int canvas_size) {
    const bool at_start = options.anchor == Anchor::start && canvas_size != size;
    return gaussian(sigma, options.taps, size, zoom, at_start ? 0 : (size * zoom - canvas_size) / 2,
                    Border::replicate);
  };
  const Expected expected =
      add_blur_tolerance(separable(input, canvas, axis(input.width, canvas.width),
                                   axis(input.height, canvas.height), 0),
                         sigma, options.taps, options.rounding);
  return overlay_on_fill(input, expected, options.composite);
}

}  // namespace pixlathe::test::reference
