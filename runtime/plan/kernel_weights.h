// The weights of a correlation, and their factors if they are a column times a row.
#pragma once

#include <algorithm>
#include <vector>

#include "pixlathe/image.h"

namespace pixlathe::detail {

class KernelWeights {
 public:
  /// `weights` are row after row. Throws unless each is finite.
  KernelWeights(Size size, std::vector<double> weights);
  KernelWeights(std::vector<double> row, std::vector<double> column);

  bool operator==(const KernelWeights&) const = default;

  [[nodiscard]] Size get_size() const { return size_; }
  /// The odd number of taps that holds both axes around one center.
  [[nodiscard]] int get_side() const { return std::max(size_.width, size_.height) | 1; }
  [[nodiscard]] double get_weight(int x, int y) const;
  [[nodiscard]] double get_absolute_sum() const { return absolute_sum_; }

  [[nodiscard]] bool is_separable() const { return !row_.empty(); }
  [[nodiscard]] const std::vector<double>& get_row() const { return row_; }
  [[nodiscard]] const std::vector<double>& get_column() const { return column_; }

  [[nodiscard]] size_t count_bytes() const {
    return sizeof(double) * (weights_.size() + row_.size() + column_.size());
  }

 private:
  void factorize();
  void move_gain_to_row();

  Size size_;
  double absolute_sum_ = 0;
  std::vector<double> weights_;  ///< Empty if the kernel was given by its factors.
  std::vector<double> row_;
  std::vector<double> column_;
};

}  // namespace pixlathe::detail
