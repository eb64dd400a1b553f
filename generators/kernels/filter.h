// What the generators of convolve and of the separable filters have in common.
#pragma once

#include "kernel_generator.h"
#include "schedule/cpu/filter.h"
#include "schedule/gpu/passes.h"

namespace pixlathe::generators {

/// Output pixel (x, y) is centered on input pixel (x + shift_x, y); a kernel's center is its tap
/// floor(size / 2).
template <typename Derived>
class Filter : public KernelGenerator<Derived> {
 public:
  template <typename T>
  using In = Halide::GeneratorInput<T>;

  /// 0 to take the size and the channels at run time. Otherwise the taps on each axis of a GPU
  /// kernel unrolled for `channels`.
  GeneratorParam<int> size{"size", 0};

  In<Buffer<void, 2>> input{"input"};
  In<Buffer<void, 2>> taps{"taps"};
  In<int32_t> pixel_samples{"pixel_samples", 1, 1, 4};
  In<int32_t> shift_x{"shift_x"};
  In<int32_t> border_mode{"border_mode"};
  In<float> border_value{"border_value"};
  /// Whether any tap meets a row of the border's constant. Halide specializes reliably on a
  /// parameter, but not on the comparisons behind it.
  In<bool> fills_rows{"fills_rows"};
  In<int32_t> offset{"offset"};  ///< See OutputConversion.
  In<int32_t> shift{"shift", 0, 0, 31};
  In<float> bias{"bias"};

 protected:
  [[nodiscard]] Border get_border() const { return {border_mode, border_value}; }
  [[nodiscard]] OutputConversion get_conversion() const { return {offset, shift, bias}; }

  CpuFilterSchedule make_cpu_schedule(const OutputRows& output, const Expr& width,
                                      const Expr& height) const {
    return {this->get_target(), input,        output,
            pixel_samples,      get_border(), (shift_x - width / 2) * pixel_samples,
            -(height / 2)};
  }

  Func load_window_into_registers(const Region& region, Window::Form form,
                                  const Halide::LoopLevel& level) const {
    Window result = make_window(region);
    result.form = form;
    Func values = load_window(input, result, level);
    keep_in_registers(values, level);
    return values;
  }

  [[nodiscard]] Window make_window(const Region& region) const {
    const Rows image(input);
    const Expr count = size == 0 ? Expr(pixel_samples) : Expr(this->channels);
    return {.x = region.x + shift_x * count,
            .y = region.top + v,
            .width = region.width,
            .rows = region.rows,
            .halo = region.halo,
            .is_needed = region.is_needed,
            .has_rows = image.has_row(region.top) && image.has_row(region.top + (region.rows - 1)),
            .edge = [image, count, rule = get_border()](const Expr& i, const Expr& y) {
              return image.load_with_border(i, y, count, rule);
            }};
  }

  /// The runtime packs the taps, and an unrolled kernel knows how many there are.
  void describe_taps() {
    taps.dim(0).set_min(0).dim(1).set_min(0).set_stride(size == 0 ? taps.width() : Expr(size));
  }
};

/// `taps` has two rows of the same odd length: the vertical taps, then the horizontal ones.
template <typename Derived>
class TwoPassFilter : public Filter<Derived> {
 protected:
  Expr get_radius() { return this->size == 0 ? this->taps.width() / 2 : Expr(this->size / 2); }

  /// The taps k from the center.
  Expr get_vertical_tap(const Expr& k) { return this->taps(get_radius() + k, 0); }
  Expr get_horizontal_tap(const Expr& k) { return this->taps(get_radius() + k, 1); }

  /// Both passes on a CPU, with the first one's sums going through `round_intermediate`.
  Func correlate_two_passes(CpuFilterSchedule& filter,
                            const std::function<Expr(const Expr&)>& round_intermediate) {
    const Expr count = this->taps.width();
    const Func column =
        filter.correlate([&](const Expr&, const Expr& k) { return this->taps(k, 0); }, 1, count,
                         filter.get_kept_vector_level());
    return filter.correlate_across(
        filter.keep_rows(round_intermediate(column(i, parity, pair))),
        [&](const Expr& k, const Expr&) { return this->taps(k, 1); }, count);
  }
};

}  // namespace pixlathe::generators
