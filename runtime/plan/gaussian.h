// Gaussian filters, over an image or over a zoom of it that is never built.
#pragma once

#include <optional>

#include "plan/polyphase_filter.h"

namespace pixlathe::detail {

struct Gaussian {
  double sigma;
  int tap_limit;  ///< Where it is truncated, or 0.
  int zoom = 1;   ///< It applies to the input with each pixel repeated this many times each way.

  bool operator==(const Gaussian&) const = default;
};

/// Checks a caller's arguments. `default_sigma` applies if neither is given.
Gaussian make_gaussian(std::optional<double> sigma, std::optional<int> taps,
                       std::optional<double> default_sigma = {});

/// Normalized, and as few as samples of `type` need.
std::vector<double> sample_taps(const Gaussian& gaussian, SampleType type);

/// No tap is further from the center than this, on any route.
inline int bound_radius(const Gaussian& gaussian) {
  return gaussian.tap_limit > 0 ? gaussian.tap_limit / 2 : static_cast<int>(7 * gaussian.sigma) + 2;
}

/// Whether to filter through a decimated image, at a cost that does not depend on sigma.
bool is_wide(const Gaussian& gaussian, SampleType type);

/// Part of one axis of a zoom, which can be far longer than any image.
struct Interval {
  int64_t begin;
  int size;
};

/// The passes that give `columns` by `rows` of the blurred zoom of an image of `input` size.
std::vector<PolyphaseFilter> make_gaussian_passes(const Gaussian& gaussian, SampleType type,
                                                  Size input, Interval columns, Interval rows,
                                                  Border border);

}  // namespace pixlathe::detail
