// The GPU schedule of separable filters. Arithmetic limits them, so each thread computes many
// outputs from registers in both passes, and a block's columns pass through shared memory once.
#pragma once

#include "schedule/gpu/window.h"

namespace pixlathe::generators {

class GpuPasses {
 public:
  /// The result of a pass at (u, v), from the value k taps away from there.
  using Pass = std::function<Expr(const Values& value)>;

  GpuPasses(const OutputRows& output, int size, int channels);

  /// The part of the input that a thread of the first pass reads, and where it does.
  [[nodiscard]] Region get_column_region() const;
  [[nodiscard]] Halide::LoopLevel get_column_level() const { return {shared_, thread}; }

  /// Runs both passes over `samples`, an array over that region, and returns the thread's tile.
  Func run(const Func& samples, const Pass& down, const Pass& across);

  void store(const Expr& sample) { tiles_.store(sample); }

 private:
  int radius_;
  int channels_;
  int halo_;
  Expr length_;
  GpuTiles tiles_;
  Func shared_{"shared"};
};

}  // namespace pixlathe::generators
