#include "pixlathe/kernel.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include "api/target_selection.h"
#include "base/throw_error.h"
#include "pixlathe/image.h"
#include "plan/kernel_weights.h"

namespace pixlathe {

using namespace detail;

namespace {

void check_shape(int64_t width, int64_t height, int limit) {
  require(std::min(width, height) >= 1 && std::max(width, height) <= limit, "kernel is ", width,
          'x', height, ", but each side must be 1 to ", limit);
}

std::vector<double> join_rows(std::initializer_list<std::initializer_list<double>> rows) {
  std::vector<double> weights;
  for (const auto& row : rows) {
    require(row.size() == rows.begin()->size(),
            "kernel has rows of different lengths: ", rows.begin()->size(), " and ", row.size());
    weights.insert(weights.end(), row);
  }
  return weights;
}

}  // namespace

Kernel::Kernel(std::shared_ptr<const KernelWeights> weights) : weights_(std::move(weights)) {}

Kernel::Kernel(int width, int height, std::vector<double> weights) {
  check_shape(width, height, max_size);
  require(std::ssize(weights) == ptrdiff_t{width} * height, "kernel is ", Size{width, height},
          ", but has ", weights.size(), " weights");
  weights_ = run_api_call([&] {
    return std::make_shared<const KernelWeights>(Size{width, height}, std::move(weights));
  });
}

Kernel::Kernel(std::initializer_list<std::initializer_list<double>> rows)
    : Kernel(rows.size() == 0 ? 0 : static_cast<int>(rows.begin()->size()),
             static_cast<int>(rows.size()), translate_bad_alloc([&] { return join_rows(rows); })) {}

Kernel Kernel::separable(std::vector<double> row, std::vector<double> column) {
  check_shape(std::ssize(row), std::ssize(column), max_separable_size);
  return Kernel(run_api_call(
      [&] { return std::make_shared<const KernelWeights>(std::move(row), std::move(column)); }));
}

int Kernel::width() const { return weights_->get_size().width; }
int Kernel::height() const { return weights_->get_size().height; }
bool Kernel::is_separable() const { return weights_->is_separable(); }

double Kernel::at(int x, int y) const {
  require(x >= 0 && x < width() && y >= 0 && y < height(), "(", x, ", ", y,
          ") is outside the kernel");
  return weights_->get_weight(x, y);
}

}  // namespace pixlathe
