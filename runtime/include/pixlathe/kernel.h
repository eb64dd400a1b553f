/// @file
/// The weights of a convolution.
#pragma once

#include <initializer_list>
#include <memory>
#include <vector>

namespace pixlathe {

namespace detail {
class KernelWeights;
}

/// An immutable set of finite weights. Constructing one tests them for separability, so reuse it.
/// Copies share the weights, and threads may share a Kernel.
class Kernel {
 public:
  static constexpr int max_size = 63;
  static constexpr int max_separable_size = 255;

  /// Row after row. A kernel that is a column times a row is found to be so.
  Kernel(int width, int height, std::vector<double> weights);
  Kernel(std::initializer_list<std::initializer_list<double>> rows);

  /// The kernel whose weight (x, y) is row[x] * column[y].
  static Kernel separable(std::vector<double> row, std::vector<double> column);

  [[nodiscard]] int width() const;
  [[nodiscard]] int height() const;
  [[nodiscard]] double at(int x, int y) const;
  [[nodiscard]] bool is_separable() const;

  /// @cond
  [[nodiscard]] const std::shared_ptr<const detail::KernelWeights>& get_weights() const {
    return weights_;
  }
  /// @endcond

 private:
  explicit Kernel(std::shared_ptr<const detail::KernelWeights> weights);

  std::shared_ptr<const detail::KernelWeights> weights_;
};

}  // namespace pixlathe
