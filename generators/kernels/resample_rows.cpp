// resample_rows: a pass along the rows.
#include <Halide.h>

#include <cstdint>
#include <numeric>

#include "algorithm/arithmetic.h"
#include "algorithm/rounding.h"
#include "kernel_abi.h"
#include "kernels/resample.h"
#include "lowering/cpu_vectors.h"
#include "lowering/expressions.h"
#include "schedule/gpu/tiles.h"
#include "schedule/gpu/window.h"
#include "schedule/rows.h"

namespace pixlathe::generators {
namespace {

/// Input and output are scratch buffers, padded to multiples of abi::row_group_size in both
/// dimensions, with rows numbered from 0.
class ResampleRows : public Resample<ResampleRows> {
 public:
  /// The pixels that the taps cover, which may reach outside the input.
  Input<int32_t> source_begin{"source_begin"};
  Input<int32_t> source_end{"source_end"};
  Output<Buffer<void, 2>> output{"output"};

  void generate() {
    input.dim(0).set_min(0).dim(1).set_min(0);
    output.dim(0).set_min(0).dim(1).set_min(0);
    is_gpu_target() ? schedule_for_gpu() : schedule_for_cpu();
  }

 private:
  /// Applies the border rule to a `pixel` that is at most one width outside the input.
  Expr map_source_pixel(const Expr& pixel) {
    return map_source_index(pixel, 0, input.width() / channels);
  }

  /// A group's first pixel is a multiple of its size, which keeps the loads wide.
  void schedule_for_gpu() {
    const Rows image(input);
    constexpr int chunk = abi::max_tap_chunk;
    GpuTiles tiles(output, {abi::tap_group_size * channels, 1, 32, 2});
    const Expr x = tiles.get_x() / channels;
    const RDom r(0, chunk, 0, (tap_count + chunk - 1) / chunk, "taps");
    Func sum("sum");

    const auto edge = [&](const Expr& i, const Expr& y) {
      return image(map_source_pixel(i / channels) * channels + i % channels, y);
    };
    const Func taps = load_weight_chunk(x, chunk, {sum, r.y});
    const Func samples = load_window(image,
                                     {.x = (get_first_index(x) + part * chunk) * channels,
                                      .y = tiles.get_y() + v,
                                      .width = chunk * channels,
                                      .rows = tiles.get_shape().height,
                                      .is_needed = tiles.is_needed(),
                                      .has_rows = tiles.is_needed(),
                                      .edge = edge,
                                      .x_alignment = abi::tap_group_size * channels,

                                      .step = {part}},
                                     {sum, r.y});
    get_thread_element(sum, u, v) = get_border_term(u % channels == channels - 1, x + u / channels);
    get_thread_element(sum, u, v) += multiply_tap(
        arithmetic, get_thread_element(samples, r.x * channels + u % channels, v, {r.y}),
        get_thread_element(taps, r.x, u / channels, {r.y}));
    accumulate(sum, r, tiles);
    tiles.store(get_conversion()(output_type, get_thread_element(sum, u, v)));
  }

  /// Taps differ along a row but not down a column, so vectors run down a band of transposed rows.
  void schedule_for_cpu() {
    const int lanes = abi::row_group_size * channels;
    const Var x("x");
    const Func transposed = transpose_input();
    Func result("result");
    const RDom all(0, lanes, 0, starts.dim(1).extent(), "all");
    const Expr from = hoist_scalar(x, get_first_index(x), {result, all.y})(x);
    const Values source = [&](const Expr& k) -> Expr {
      return transposed(
          unsafe_promise_clamped(from + k, source_begin, source_end - 1) * lanes + lane, band_);
    };
    Func sum =
        sum_on_cpu(lanes, {x, band_}, get_border_term(lane >= lanes - abi::row_group_size, x),
                   source, x, {result, all.y});

    result(i_, band_) = Halide::undef(output_type);
    result(all.y * lanes + all.x, band_) = convert_on_cpu(lanes, sum(all.x, all.y, band_));
    result.compute_at(output, y_).update().allow_race_conditions();
    result.update().vectorize(all.x, std::gcd(lanes, 32)).unroll(all.x);
    result.update().never_partition_all();
    sum.compute_at(result, all.y);

    const int side = get_square_side(output_type);
    Func squares("squares");
    squares(lane, x, band_) = transpose_squares(
        result(x * side * abi::row_group_size + lane, band_), abi::row_group_size);
    const Expr row = y_ % abi::row_group_size;
    output(i_, y_) = squares(row % side * abi::row_group_size + row / side * side + i_ % side,
                             i_ / side, y_ / abi::row_group_size);
    squares.compute_at(output, i_).store_in(Halide::MemoryType::Register);
    squares.bound(lane, 0, side * abi::row_group_size).vectorize(lane);
    output.tile(i_, y_, column_, row_, side, abi::row_group_size, Halide::TailStrategy::RoundUp);
    output.vectorize(column_).unroll(row_).never_partition_all();
  }

  /// Element i * abi::row_group_size + y is sample i of a band's row y, with the border's pixels.
  Func transpose_input() {
    const int side = get_square_side(type);
    const int pixel = abi::row_group_size * channels;
    const Var x("x");
    Func squares("squares");
    const Expr row = lane % abi::row_group_size / side * side + lane / abi::row_group_size;
    squares(lane, x, band_) =
        Rows(input)(x * side + lane % side, band_ * abi::row_group_size + row);

    Func transposed("turned");
    transposed(i_, band_) = Halide::undef(type);
    const RDom inside(0, side * abi::row_group_size, 0, (input.width() + side - 1) / side,
                      "inside");
    transposed(inside.y * side * abi::row_group_size + inside.x, band_) =
        transpose_squares(squares(inside.x, inside.y, band_), abi::row_group_size);
    RDom margins(0, pixel, source_begin, source_end - source_begin, "margins");
    margins.where(margins.y < 0 || margins.y >= input.width() / channels);
    transposed(margins.y * pixel + margins.x, band_) =
        transposed(map_source_pixel(margins.y) * pixel + margins.x, band_);

    transposed.compute_at(output, y_).update(0).allow_race_conditions().vectorize(inside.x);
    transposed.update(1).allow_race_conditions().vectorize(margins.x);
    squares.compute_at(transposed, inside.y).store_in(Halide::MemoryType::Register);
    squares.bound(lane, 0, side * abi::row_group_size).vectorize(lane, side).unroll(lane);
    return transposed;
  }

  Var band_{"band"};
  Var i_{"i"};
  Var y_{"y"};
  Var column_{"column"};
  Var row_{"row"};
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::ResampleRows, resample_rows)
