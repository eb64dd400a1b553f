// The CPU schedule of a symmetric filter that is cheap enough for memory to matter. It reads the
// input where it lies, one whole row after another, which is the order that hardware prefetches.
#pragma once

#include "algorithm/symmetric_sums.h"
#include "schedule/rows.h"

namespace pixlathe::generators {

class CpuSymmetricFilterSchedule {
 public:
  /// Output sample (i, y) is centered on input sample (i + left, y).
  CpuSymmetricFilterSchedule(const Halide::Target& target, const Rows& input,
                             const OutputRows& output, Expr channels, Border border,
                             Expr fills_rows, Expr left, Expr tap_count);

  /// Defines the output as `convert_sum` of the second pass's sum.
  void write(const FoldedPass& down, const FoldedPass& across,
             const std::function<Expr(const Expr&)>& convert_sum);

 private:
  /// The first pass, with the border's columns on both sides.
  Func filter_columns(const FoldedPass& down);

  /// A Func over `arguments` that holds the sum of a pass.
  [[nodiscard]] Func define_sum(const FoldedPass& pass, const std::vector<Var>& arguments,
                                const Values& value) const;

  [[nodiscard]] Expr has_radius(int radius) const;
  void sum_in_registers(Func sum, const Halide::LoopLevel& level) const;

  Halide::Target target_;
  int group_;  ///< Samples that are summed together.
  Rows input_;
  OutputRows output_;
  Expr channels_;
  Border border_;
  Expr left_;
  Expr tap_count_;
  Expr radius_;
  Expr fills_rows_;
  Halide::RDom taps_;
  Var i_{"i"};
  Var y_{"y"};
  Var two_rows_{"two_rows"};
};

}  // namespace pixlathe::generators
