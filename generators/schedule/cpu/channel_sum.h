// The CPU schedule of compute_luma() for integer samples. Separating the channels would cost more
// than the arithmetic, so it multiplies and adds the four samples that start at each pixel, the
// last with a weight of 0.
#pragma once

#include "schedule/rows.h"

namespace pixlathe::generators {

class CpuChannelSumSchedule {
 public:
  /// The output for pixel x of a row of samples.
  using Formula = std::function<Expr(const Values& sample, const Expr& x)>;

  CpuChannelSumSchedule(const Halide::Target& target, Rows input, int channels,
                        std::array<Expr, 3> weights, Expr offset)
      : target_(target),
        input_(std::move(input)),
        channels_(channels),
        weights_(std::move(weights)),
        offset_(std::move(offset)) {}

  /// Defines `output`. `formula` computes the pixels that do not fill a vector.
  void write(OutputRows output, const Formula& formula);

 private:
  Expr sum_bytes(const Values& sample);
  Expr sum_shorts(const Values& sample);

  /// Subtracts `get_part` of each of a pixel's words, times its factor, from the sum.
  void subtract_products(const std::vector<Expr>& factors, const Values& get_part);

  Halide::Target target_;
  Rows input_;
  int channels_;
  std::array<Expr, 3> weights_;
  Expr offset_;
  Var x_{"x"};
  Var y_{"y"};
  Func words_{"words"};
  Func sum_{"negated_sum"};
};

}  // namespace pixlathe::generators
