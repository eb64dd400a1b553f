#include "schedule/gpu/correlation.h"

#include <Halide.h>

#include <cstdint>
#include <functional>

#include "algorithm/arithmetic.h"
#include "algorithm/rounding.h"
#include "lowering/expressions.h"
#include "lowering/word_lanes.h"
#include "schedule/gpu/tiles.h"
#include "schedule/gpu/window.h"
#include "schedule/rows.h"

namespace pixlathe::generators {

using Halide::cast;
using Halide::RDom;

Expr correlate_in_loop(const GpuTiles& tiles, const Rows& input,
                       const std::function<Window(const Region&)>& make_window, const Taps& taps,
                       const Expr& width, const Expr& height, const Expr& channels) {
  constexpr int chunk = 4;
  const Var kx("kx");
  const Var part("part");
  const RDom across(0, width, "across");
  const RDom down(0, chunk, 0, (height + chunk - 1) / chunk, "down");
  const Type sum_type = taps(0, 0).type().is_float() ? Halide::Float(32) : Halide::Int(32);
  Func column_sum("column_sum");
  Func total("total");

  Window window = make_window({tiles.get_x() + (kx - width / 2) * channels,
                               tiles.get_y() - height / 2 + part * chunk, tiles.get_shape().width,
                               tiles.get_shape().height + chunk - 1, 0, tiles.is_needed()});
  window.form = sum_type.is_float() ? Window::Form::floats : Window::Form::samples;
  window.step = {kx, part};
  const Func samples = load_window(input, window, {column_sum, down.y});

  const Expr ky = down.y * chunk + down.x;
  const Expr tap = select(ky < height, cast(sum_type, taps(kx, min(ky, height - 1))), 0);
  const Expr sample = get_thread_element(samples, u, v + down.x, {kx, down.y});
  get_thread_element(column_sum, u, v, {kx}) += cast(sum_type, sample) * tap;
  get_thread_element(total, u, v) += get_thread_element(column_sum, u, v, {across});

  keep_in_registers(column_sum, {total, across.x});
  column_sum.update().reorder(u, v, down.x, down.y).unroll(u).unroll(v).unroll(down.x);
  keep_in_registers(total, tiles.get_thread_level());
  total.update().reorder(u, v, across).unroll(u).unroll(v);
  return get_thread_element(total, u, v);
}

Expr UnrolledCorrelation::sum_floats(const Taps& taps) const {
  const RDom r(0, size_, 0, size_, "kernel");
  Func scaled("scaled");
  get_thread_element(scaled, u, v) = taps(u, v);
  keep_in_registers(scaled, tiles_.get_thread_level());
  Func total("total");
  get_thread_element(total, u, v) +=
      get_thread_element(window_, u + (r.x - size_ / 2) * channels_, v + r.y) *
      get_thread_element(scaled, r.x, r.y);
  unroll_sum(total, r);
  return get_thread_element(total, u, v);
}

Expr UnrolledCorrelation::sum_bytes(const Taps& taps, const OutputConversion& conversion) const {
  // Four rows at a time. An output's taps start anywhere within those, and zeros fill the rest.
  const int groups = (tiles_.get_shape().height + size_ + 2) / 4;
  const RDom r(0, size_, 0, (size_ + 6) / 4, "kernel");
  const Expr word =
      get_thread_element(window_, u + (r.x - size_ / 2) * channels_, min(v / 4 + r.y, groups - 1));
  Func total("total");
  get_thread_element(total, u, v) = conversion.offset;
  get_thread_element(total, u, v) =
      add_byte_products(get_thread_element(total, u, v), word, [&](const Expr& k) {
        const Expr ky = 4 * r.y + k - v % 4;
        return select(ky >= 0 && ky < size_, taps(r.x, clamp(ky, 0, size_ - 1)), cast<int16_t>(0));
      });
  unroll_sum(total, r);
  // In this order, the clamp is one instruction.
  const Expr bits = cast<uint32_t>(conversion.shift);
  return cast<uint8_t>(max(min(get_thread_element(total, u, v), UINT8_MAX << bits), 0) >> bits);
}

Expr UnrolledCorrelation::sum_bytes_as_floats(const Taps& taps,
                                              const OutputConversion& conversion) const {
  const Expr unit = Halide::reinterpret<float>((127 - conversion.shift) << 23);
  const Expr sum = sum_floats([&](const Expr& kx, const Expr& ky) { return taps(kx, ky) * unit; });
  // The sum is known to fit an integer, so it needs no clamp before the cast.
  return Halide::saturating_cast<uint8_t>(cast<int32_t>(sum + conversion.bias));
}

Expr UnrolledCorrelation::get_center(Type type) const {
  const Expr row = v + size_ / 2;
  return window_.type().is_float()
             ? cast(type, get_thread_element(window_, u, row))
             : extract_sample(type, get_thread_element(window_, u, row / 4), row % 4);
}

void UnrolledCorrelation::unroll_sum(Func total, const RDom& r) const {
  keep_in_registers(total, tiles_.get_thread_level());
  total.update().unroll(r.x).unroll(r.y).unroll(u).unroll(v);
}

}  // namespace pixlathe::generators
