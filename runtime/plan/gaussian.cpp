#include "plan/gaussian.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <numbers>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "base/buffer_view.h"
#include "base/throw_error.h"
#include "pixlathe/image.h"
#include "pixlathe/kernel.h"
#include "pixlathe/operations.h"
#include "plan/polyphase_filter.h"

namespace pixlathe::detail {
namespace {

int64_t floor_divide(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

double evaluate_gaussian(double distance, double sigma) {
  return distance == 0 ? 1 : std::exp(-0.5 * (distance / sigma) * (distance / sigma));
}

std::vector<double> sample_gaussian(double sigma, int radius) {
  std::vector<double> taps;
  for (int k = -radius; k <= radius; ++k) {
    taps.push_back(evaluate_gaussian(k, sigma));
  }
  return normalize_taps(std::move(taps));
}

/// The radius that leaves at most `tail` of a sampled Gaussian outside.
int find_radius(double sigma, double tail) {
  const int max_radius = static_cast<int>(6 * sigma) + 1;
  const std::vector<double> taps = sample_gaussian(sigma, max_radius);
  int dropped = 0;
  for (double dropped_mass = 2 * taps[0]; dropped_mass <= tail && dropped < max_radius;
       dropped_mass += 2 * taps[dropped]) {
    ++dropped;
  }
  return max_radius - dropped;
}

/// `taps`, centered every `step` pixels of a zoom from `first_center` on, as weights on the source.
PolyphaseFilter make_upsampled_filter(const std::vector<double>& taps, int output_count,
                                      int64_t first_center, int step, int size, int zoom,
                                      Border border) {
  const int64_t count = std::ssize(taps);
  std::vector<double> running(taps.size() + 1);
  std::partial_sum(taps.begin(), taps.end(), running.begin() + 1);
  const auto get_start = [&](int o) {
    const int64_t left = first_center + int64_t{o} * step - count / 2;
    const int64_t first = floor_divide(left, zoom);
    return PolyphaseFilter::Start{static_cast<int>(first), left - first * zoom};
  };
  return PolyphaseFilter::make(output_count, size, border, get_start, [&](int o) {
    std::vector<double> weights;
    for (int64_t k = -get_start(o).phase; k < count; k += zoom) {
      weights.push_back(running[std::min(k + zoom, count)] - running[std::max<int64_t>(k, 0)]);
    }
    return weights;
  });
}

/// A Gaussian is two of sigma / sqrt(2) in a row, and after the first so little detail is left that
/// every (0.75 sigma)-th value holds it, to 3e-4. So the first decimates, and the second
/// interpolates.
std::pair<PolyphaseFilter, PolyphaseFilter> make_decimation_filters(double sigma, int size,
                                                                    int zoom, Interval interval,
                                                                    Border border) {
  const double half_sigma = sigma / std::numbers::sqrt2;
  const int step = static_cast<int>(0.75 * sigma);
  const int radius = find_radius(half_sigma, 1e-4);
  // Node j lies at interval.begin - radius + j * step.
  const int node_count = (interval.size - 1 + 2 * radius) / step + 1;
  const auto get_start = [&](int o) {
    return PolyphaseFilter::Start{(o + step - 1) / step, o % step};
  };
  return {
      make_upsampled_filter(sample_gaussian(half_sigma, radius), node_count,
                            interval.begin - radius, step, size, zoom, border),
      PolyphaseFilter::make(interval.size, node_count, Border::replicate, get_start, [&](int o) {
        std::vector<double> weights;
        for (int position = get_start(o).first * step - o; position <= 2 * radius;
             position += step) {
          weights.push_back(evaluate_gaussian(position - radius, half_sigma));
        }
        return normalize_taps(std::move(weights));
      })};
}

}  // namespace

Gaussian make_gaussian(std::optional<double> sigma, std::optional<int> taps,
                       std::optional<double> default_sigma) {
  require(sigma || taps || default_sigma, "sigma or taps must be given");
  const Gaussian gaussian{sigma.value_or(taps ? *taps / 4.0 : default_sigma.value_or(0)),
                          taps.value_or(0)};
  require(!taps || (*taps >= 1 && *taps <= Kernel::max_separable_size && *taps % 2 == 1),
          "taps is ", gaussian.tap_limit, ", but must be odd, from 1 to ",
          Kernel::max_separable_size);
  require(!sigma || (*sigma >= 0 && *sigma <= max_sigma), "sigma is ", gaussian.sigma,
          ", but must be 0 to ", max_sigma);
  return gaussian;
}

std::vector<double> sample_taps(const Gaussian& gaussian, SampleType type) {
  // On both axes together, a twelfth of an 8-bit level or an eighth of a 16-bit one.
  const int radius = find_radius(gaussian.sigma, type == SampleType::uint8 ? 1.5e-4 : 1e-6);
  return sample_gaussian(
      gaussian.sigma, gaussian.tap_limit > 0 ? std::min(gaussian.tap_limit / 2, radius) : radius);
}

bool is_wide(const Gaussian& gaussian, SampleType type) {
  // Below sigma 8, only u8 tolerates its error. Over a large zoom, few source pixels matter anyway.
  return gaussian.tap_limit == 0 && gaussian.sigma > (type == SampleType::uint8 ? 4.25 : 8) &&
         gaussian.sigma > 1.5 * gaussian.zoom;
}

std::vector<PolyphaseFilter> make_gaussian_passes(const Gaussian& gaussian, SampleType type,
                                                  Size input, Interval columns, Interval rows,
                                                  Border border) {
  const int zoom = gaussian.zoom;
  if (is_wide(gaussian, type)) {
    auto [decimate_rows, interpolate_rows] =
        make_decimation_filters(gaussian.sigma, input.height, zoom, rows, border);
    auto [decimate_columns, interpolate_columns] =
        make_decimation_filters(gaussian.sigma, input.width, zoom, columns, border);
    return {std::move(decimate_rows), std::move(decimate_columns), std::move(interpolate_columns),
            std::move(interpolate_rows)};
  }
  const std::vector<double> taps = sample_taps(gaussian, type);
  return make_separable_passes(
      make_upsampled_filter(taps, columns.size, columns.begin, 1, input.width, zoom, border),
      make_upsampled_filter(taps, rows.size, rows.begin, 1, input.height, zoom, border), zoom > 1);
}

}  // namespace pixlathe::detail
