// How the runtime hands an image to a kernel.
#pragma once

#include "algorithm/border.h"
#include "lowering/machine.h"

namespace pixlathe::generators {

/// A 2-D buffer of flat rows: sample i of a row is channel i % channels of pixel i / channels.
///
/// A row always starts at i = 0. On a GPU the buffer starts at an aligned address at or before
/// that sample, so dim(0).min() may be negative. Rows are numbered from the top of the output's
/// band.
class Rows {
 public:
  template <typename T>
  Rows(const Halide::GeneratorInput<T>& input) : buffer_(input) {}

  [[nodiscard]] Type get_type() const { return buffer_.type(); }
  [[nodiscard]] Expr get_length() const { return get_row_length(buffer_); }
  [[nodiscard]] Expr get_top() const { return buffer_.dim(1).min(); }
  [[nodiscard]] Expr get_height() const { return buffer_.dim(1).extent(); }
  [[nodiscard]] Expr has_column(const Expr& i) const { return i >= 0 && i < get_length(); }
  [[nodiscard]] Expr has_row(const Expr& y) const {
    return y >= get_top() && y < get_top() + get_height();
  }

  /// Whether sample `i` of every row lies on a multiple of `samples`, a power of two.
  [[nodiscard]] Expr is_aligned(const Expr& i, int samples) const {
    return (((i - buffer_.dim(0).min()) | buffer_.dim(1).stride()) & (samples - 1)) == 0;
  }

  /// A sample that the caller knows to be inside.
  Expr operator()(const Expr& i, const Expr& y) const {
    return buffer_(unsafe_promise_clamped(i, 0, get_length() - 1),
                   unsafe_promise_clamped(y, get_top(), get_top() + get_height() - 1));
  }

  /// A sample that Halide can prove to be inside, which lets it merge strided loads.
  [[nodiscard]] Expr load_in_bounds(const Expr& i, const Expr& y) const { return buffer_(i, y); }

  /// The row that `border` maps `y` to.
  [[nodiscard]] Expr map_row(const Expr& y, const Border& border) const {
    return border.map_index(y - get_top(), get_height()) + get_top();
  }

  /// Any sample, under a border rule.
  [[nodiscard]] Expr load_with_border(const Expr& i, const Expr& y, const Expr& channels,
                                      const Border& border) const {
    return border.fill(
        has_column(i) && has_row(y),
        (*this)(border.map_sample_index(i, get_length(), channels), map_row(y, border)));
  }

  /// The nearest sample inside, for positions whose value is computed but never stored.
  [[nodiscard]] Expr load_clamped(const Expr& i, const Expr& y) const {
    return (*this)(clamp(i, 0, get_length() - 1),
                   clamp(y, get_top(), get_top() + get_height() - 1));
  }

  static Expr get_row_length(const Halide::OutputImageParam& buffer) {
    return buffer.dim(0).min() + buffer.dim(0).extent();
  }

 private:
  Halide::ImageParam buffer_;
};

/// The output of a kernel, under the same conventions as Rows.
struct OutputRows {
  template <typename T>
  OutputRows(Halide::GeneratorOutput<T>& output) : func(output), type(output.type()) {}

  /// Marks every sample as kept, so that update stages can write the ones they choose.
  void leave_undefined(const Var& y = Var("y")) { func(Var("i"), y) = Halide::undef(type); }

  [[nodiscard]] Halide::OutputImageParam get_buffer() const { return func.output_buffer(); }
  [[nodiscard]] Expr get_length() const { return Rows::get_row_length(get_buffer()); }
  [[nodiscard]] Expr get_top() const { return get_buffer().dim(1).min(); }
  [[nodiscard]] Expr get_height() const { return get_buffer().dim(1).extent(); }

  Func func;
  Type type;
};

/// A Func of indices. Halide clamps those each time they are used, unless an update defines them.
inline Func make_index_table(const std::vector<Var>& arguments, const Expr& index) {
  Func table("indices");
  table(arguments) = 0;
  table(arguments) += index;
  table.update().unscheduled();
  return table;
}

}  // namespace pixlathe::generators
