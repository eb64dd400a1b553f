// The base class of every generator that uses pixlathe's schedules.
#pragma once

#include "kernel_abi.h"
#include "lowering/cpu_vectors.h"
#include "lowering/word_access.h"
#include "schedule/rows.h"

namespace pixlathe::generators {

using Halide::Buffer;
using Halide::cast;
using Halide::GeneratorParam;
using Halide::RDom;

/// A kernel runs on one thread, over one band of rows; the runtime distributes bands over cores.
template <typename Derived>
class KernelGenerator : public Halide::Generator<Derived> {
 public:
  /// The sample type of the first input.
  GeneratorParam<Type> type{"type", Halide::UInt(8)};
  /// Channels in a pixel, where a kernel is compiled for a fixed number.
  GeneratorParam<int> channels{"channels", 1};

 protected:
  /// Adds the passes that expand the markers, whether or not `Derived` defines schedule().
  Halide::Pipeline build_pipeline() final {
    Halide::Pipeline pipeline = Halide::Generator<Derived>::build_pipeline();
    if (is_gpu_target()) {
      lower_word_accesses(pipeline);
      lower_word_lanes(pipeline, this->get_target());
    } else {
      lower_cpu_vectors(pipeline);
    }
    return pipeline;
  }

  [[nodiscard]] bool is_gpu_target() const { return is_gpu(this->get_target()); }

  template <typename... Buffers>
  static void set_types(Type sample, Buffers&... buffers) {
    (buffers.set_type(sample), ...);
  }
};

}  // namespace pixlathe::generators
