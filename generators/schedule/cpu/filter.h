// The CPU schedule of the filters: strips of columns, walked down two rows at a time.
#pragma once

#include "algorithm/arithmetic.h"
#include "schedule/rows.h"

namespace pixlathe::generators {

/// A Func over (i, parity, pair) holds sample i of output row 2 * pair + parity, counted from the
/// top of the band. Two rows share each load, which is what keeps the multipliers busy.
inline const Var i{"i"};
inline const Var parity{"parity"};
inline const Var pair{"pair"};

class CpuFilterSchedule {
 public:
  /// Output sample (i, y) is the sum from input sample (i + left, y + top) on.
  CpuFilterSchedule(const Halide::Target& target, const Rows& input, const OutputRows& output,
                    Expr channels, Border border, Expr left, const Expr& top);

  /// Filters `transform(sample, last channel of its pixel)` instead of the input's samples.
  using InputTransform = std::function<Expr(const Expr& sample, const Expr& last)>;
  void set_input_transform(int channels, InputTransform transform) {
    transform_channels_ = channels;
    transform_ = std::move(transform);
  }

  /// The correlation of the input with a kernel, summed in 32 bits. With int16 taps, vertical
  /// neighbors are interleaved so that one instruction multiplies and adds two of them.
  Func correlate(const Taps& taps, const Expr& width, const Expr& height,
                 const Halide::LoopLevel& level);

  /// The correlation of `rows` with a row of taps.
  Func correlate_across(const Func& rows, const Taps& taps, const Expr& width);

  /// Keeps `value` for the whole width of the strip, for a second pass to read.
  Func keep_rows(const Expr& value);

  /// Where keep_rows() computes one group of vectors, and where write() does.
  [[nodiscard]] Halide::LoopLevel get_kept_vector_level() const { return {kept_, i}; }
  [[nodiscard]] Halide::LoopLevel get_vector_level() const { return {output_.func, i}; }

  /// Defines the output from `sample`, an expression of (i, parity, pair).
  void write(const Expr& sample);

 private:
  /// The input with its border, as (half, i, y) of `type`. For int16, y counts pairs of rows.
  Func stage_rows(Type type);

  /// A zero that prefetches the input which the next two rows of output will add.
  Expr fetch_next_rows(Type type) const;

  void accumulate_in_registers(Func sum, const Halide::LoopLevel& level) const;

  int lanes_;  ///< 32-bit lanes in a vector.
  Rows input_;
  OutputRows output_;
  Expr channels_;
  Border border_;
  Expr left_;
  Expr top_;
  Expr height_;  ///< Of the kernel.
  int transform_channels_ = 1;
  InputTransform transform_ = [](const Expr& sample, const Expr& /*last*/) { return sample; };
  Func column_{"column"};  ///< The source index of each sample of a staged row.
  Func row_{"row"};
  Func kept_{"kept"};
  Var strip_{"strip"};
  Var y_{"y"};
};

}  // namespace pixlathe::generators
