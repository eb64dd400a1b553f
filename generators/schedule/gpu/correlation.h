// The GPU schedules of a 2-D correlation. Each gives the sum for element (u, v) of a thread's tile.
#pragma once

#include "algorithm/arithmetic.h"
#include "schedule/gpu/window.h"

namespace pixlathe::generators {

/// Any size: one column of the kernel at a time, and four of its taps for each window loaded.
Expr correlate_in_loop(const GpuTiles& tiles, const Rows& input,
                       const std::function<Window(const Region&)>& make_window, const Taps& taps,
                       const Expr& width, const Expr& height, const Expr& channels);

/// A square kernel whose size is known when compiling, over a window that is held in registers.
class UnrolledCorrelation {
 public:
  UnrolledCorrelation(const GpuTiles& tiles, Func window, int size, int channels)
      : tiles_(tiles), window_(std::move(window)), size_(size), channels_(channels) {}

  /// For a window in the form `floats`.
  [[nodiscard]] Expr sum_floats(const Taps& taps) const;

  /// The u8 output for `fixed16` taps and a window in the form `columns`.
  [[nodiscard]] Expr sum_bytes(const Taps& taps, const OutputConversion& conversion) const;

  /// The same for the form `floats`: fused multiply-adds, at twice the integer rate. The planner
  /// keeps these sums within 24 bits, where they are exact.
  [[nodiscard]] Expr sum_bytes_as_floats(const Taps& taps,
                                         const OutputConversion& conversion) const;

  /// The input sample of `type` under the kernel's center.
  [[nodiscard]] Expr get_center(Type type) const;

 private:
  void unroll_sum(Func total, const Halide::RDom& r) const;

  const GpuTiles& tiles_;
  Func window_;
  int size_;
  int channels_;
};

}  // namespace pixlathe::generators
