// resample_columns: a pass down the columns.
#include <Halide.h>

#include <algorithm>

#include "algorithm/alpha.h"
#include "algorithm/arithmetic.h"
#include "algorithm/rounding.h"
#include "kernel_abi.h"
#include "kernels/resample.h"
#include "lowering/cpu_vectors.h"
#include "lowering/expressions.h"
#include "lowering/machine.h"
#include "lowering/word_lanes.h"
#include "schedule/gpu/tiles.h"
#include "schedule/gpu/window.h"
#include "schedule/rows.h"

namespace pixlathe::generators {
namespace {

/// The pass also converts from or to the caller's samples: with `channels` of 2 or
/// 4, it premultiplies straight alpha if `is_first_pass`, and otherwise undoes that.
class ResampleColumns : public Resample<ResampleColumns> {
 public:
  GeneratorParam<bool> is_first_pass{"is_first_pass", false};

  Output<Buffer<void, 2>> output{"output"};

  void generate() { is_gpu_target() ? schedule_for_gpu() : schedule_for_cpu(); }

 private:
  [[nodiscard]] bool has_alpha() const { return channels > 1; }

  Expr map_source_row(const Expr& row) {
    const Expr top = input.dim(1).min();
    return is_first_pass ? map_source_index(row, top, input.dim(1).extent())
                         : clamp(row, top, input.dim(1).max());
  }

  /// `alpha` is the last channel of sample i's pixel.
  Expr transform_input(const Expr& sample, const Expr& alpha, const Expr& i) {
    return has_alpha() && is_first_pass
               ? premultiply(type, sample, alpha, is_last_channel(i, channels))
               : sample;
  }

  /// The formula is convert_sum() of this plus each tap times transform_input() of its sample.
  Expr get_initial_sum(const Expr& i, const Expr& y) {
    return get_border_term(has_alpha() ? is_last_channel(i, channels) : Expr(0) != 0, y);
  }

  Expr convert_sum(const Expr& sum, const Expr& alpha_sum, const Expr& i) {
    return has_alpha() && !is_first_pass
               ? unpremultiply(output_type, sum, alpha_sum, is_last_channel(i, channels),
                               get_conversion())
               : get_conversion()(output_type, sum);
  }

  void schedule_for_cpu() {
    const Rows image(input);
    const Var group("group");
    const Var y("y");
    const int lanes = std::min(abi::min_filter_row_samples,
                               get_vector_bytes(get_target()) * (has_alpha() ? 1 : 2));
    OutputRows rows(output);

    // The last group of a row moves back to end with it, by a whole number of pixels.
    const Expr left = min(group * lanes, rows.get_length() - lanes);
    const Var tap("tap");
    const Func source_rows = make_index_table({tap, y}, map_source_row(get_first_index(y) + tap))
                                 .compute_at(rows.func, y);
    const Values source = [&](const Expr& k) {
      const Expr sample = image(left + lane, source_rows(k, y));
      return transform_input(sample, broadcast_last_channel(sample, channels), lane);
    };
    Func sum = sum_on_cpu(lanes, {group, y}, get_initial_sum(lane, y), source, y, {rows.func, y});

    const RDom r(0, lanes, 0, (rows.get_length() + lanes - 1) / lanes, "row");
    rows.leave_undefined(y);
    const Expr at = substitute_variable(left, group, r.y) + r.x;
    const Expr total = sum(r.x, r.y, y);
    rows.func(unsafe_promise_clamped(at, 0, rows.get_length() - 1), y) =
        has_alpha() ? convert_sum(total, broadcast_last_channel(total, channels), r.x)
                    : convert_on_cpu(lanes, total);

    rows.func.update().allow_race_conditions().vectorize(r.x).never_partition_all();
    sum.compute_at(rows.func, r.y);
  }

  void schedule_for_gpu() {
    const Rows image(input);
    const bool uses_byte_products = input.type().bits() == 8 && arithmetic == Arithmetic::fixed16 &&
                                    has_byte_products(get_target());
    const int chunk = uses_byte_products ? abi::max_tap_chunk : 4;
    const int step = uses_byte_products ? 4 : 1;
    const Window::Form plain_form = arithmetic == Arithmetic::fixed16 || has_alpha()
                                        ? Window::Form::samples
                                        : Window::Form::floats;
    GpuTiles tiles(output, {input.type().is_float() ? 4 : 8, abi::tap_group_size, 64, 1});
    const RDom r(0, chunk / step, 0, (tap_count + chunk - 1) / chunk, "taps");
    Func sum("sum");

    Window window{.x = tiles.get_x(),
                  .y = map_source_row(get_first_index(tiles.get_y()) + part * chunk + v),
                  .width = tiles.get_shape().width,
                  .rows = chunk,
                  .is_needed = tiles.is_needed(),
                  .has_rows = make_boolean(true),
                  .edge = [&](const Expr& i, const Expr& y) { return image.load_clamped(i, y); },
                  .form = uses_byte_products ? Window::Form::columns : plain_form,
                  .step = {part}};
    if (!is_first_pass) {
      // The runtime's own rows are aligned and padded.
      window.x = min(window.x, (image.get_length() - 1) / window.width * window.width);
      window.edge = {};
    }
    const Func taps = load_weight_chunk(tiles.get_y(), chunk, {sum, r.y});
    const Func samples = load_window(image, window, {sum, r.y});

    const Values tap = [&](const Expr& k) -> Expr {
      return get_thread_element(taps, r.x * step + k, v, {r.y});
    };
    const Expr alpha = get_last_channel_index(u, channels);
    const Expr sample = transform_input(get_thread_element(samples, u, r.x, {r.y}),
                                        get_thread_element(samples, alpha, r.x, {r.y}), u);
    get_thread_element(sum, u, v) = get_initial_sum(u, tiles.get_y() + v);
    get_thread_element(sum, u, v) =
        uses_byte_products
            ? add_byte_products(get_thread_element(sum, u, v), sample, tap)
            : get_thread_element(sum, u, v) + multiply_tap(arithmetic, sample, tap(0));
    accumulate(sum, r, tiles);
    tiles.store(convert_sum(get_thread_element(sum, u, v), get_thread_element(sum, alpha, v), u));
  }
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::ResampleColumns, resample_columns)
