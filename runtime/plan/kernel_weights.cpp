#include "plan/kernel_weights.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "base/throw_error.h"
#include "pixlathe/image.h"

namespace pixlathe::detail {
namespace {

double sum_magnitudes(const std::vector<double>& weights) {
  for (const double weight : weights) {
    require(std::abs(weight) <= 1e18, "kernel has the weight ", weight,
            ", but each must be a number within 1e18");
  }
  return std::transform_reduce(weights.begin(), weights.end(), 0.0, std::plus(),
                               [](double weight) { return std::abs(weight); });
}

}  // namespace

KernelWeights::KernelWeights(Size size, std::vector<double> weights)
    : size_(size), absolute_sum_(sum_magnitudes(weights)), weights_(std::move(weights)) {
  factorize();
  move_gain_to_row();
}

KernelWeights::KernelWeights(std::vector<double> row, std::vector<double> column)
    : size_{static_cast<int>(row.size()), static_cast<int>(column.size())},
      absolute_sum_(sum_magnitudes(row) * sum_magnitudes(column)),
      row_(std::move(row)),
      column_(std::move(column)) {
  move_gain_to_row();
}

double KernelWeights::get_weight(int x, int y) const {
  return weights_.empty() ? row_.at(x) * column_.at(y)
                          : weights_.at(static_cast<size_t>(y) * size_.width + x);
}

/// The kernel is separable if the column and the row through its largest weight reproduce it, to
/// about the rounding of weights that were once floats.
void KernelWeights::factorize() {
  const auto peak =
      std::ranges::max_element(weights_, {}, [](double weight) { return std::abs(weight); });
  const auto index = static_cast<int>(peak - weights_.begin());
  std::vector<double> row(size_.width);
  std::vector<double> column(size_.height);
  double residual = 0;
  for (int y = 0; y < size_.height; ++y) {
    column[y] = *peak == 0 ? 0 : get_weight(index % size_.width, y) / *peak;
    for (int x = 0; x < size_.width; ++x) {
      row[x] = get_weight(x, index / size_.width);
      residual += std::abs(row[x] * column[y] - get_weight(x, y));
    }
  }
  if (residual <= std::min(3e-7 * absolute_sum_, 1e-4)) {
    row_ = std::move(row);
    column_ = std::move(column);
  }
}

/// With all of the gain in the second pass, the first stays within the input's range.
void KernelWeights::move_gain_to_row() {
  if (const double gain = sum_magnitudes(column_); gain > 0) {
    for (double& tap : column_) {
      tap /= gain;
    }
    for (double& tap : row_) {
      tap *= gain;
    }
  }
}

}  // namespace pixlathe::detail
