// separable: a column of float taps and then a row of them, in one pass over memory.
#include <Halide.h>

#include "algorithm/rounding.h"
#include "kernels/filter.h"
#include "lowering/expressions.h"
#include "schedule/cpu/filter.h"
#include "schedule/gpu/passes.h"
#include "schedule/gpu/tiles.h"
#include "schedule/gpu/window.h"

namespace pixlathe::generators {
namespace {

class Separable : public TwoPassFilter<Separable> {
 public:
  Output<Buffer<void, 2>> output{"output"};

  void configure() {
    set_types(type, input, output);
    set_types(Halide::Float(32), taps);
  }

  void generate() {
    describe_taps();
    is_gpu_target() ? schedule_for_gpu() : schedule_for_cpu();
  }

 private:
  /// The formula: `sum` is the horizontal correlation of the unrounded vertical one.
  Expr convert_sum(const Expr& sum) { return get_conversion()(type, sum); }

  void schedule_for_cpu() {
    CpuFilterSchedule filter = make_cpu_schedule(output, taps.width(), taps.width());
    filter.write(convert_sum(correlate_two_passes(filter, std::identity())(i, parity, pair)));
  }

  void schedule_for_gpu() {
    const auto make_pass = [&](auto get_tap) -> GpuPasses::Pass {
      return [this, get_tap](const Values& value) {
        Expr sum = 0.0F;
        for (int k = -(size / 2); k <= size / 2; ++k) {
          sum += value(k) * (this->*get_tap)(k);
        }
        return sum;
      };
    };
    GpuPasses passes(output, size, channels);
    const Func total = passes.run(
        load_window_into_registers(passes.get_column_region(), Window::Form::floats,
                                   passes.get_column_level()),
        make_pass(&Separable::get_vertical_tap), make_pass(&Separable::get_horizontal_tap));
    passes.store(convert_sum(get_thread_element(total, u, v)));
  }
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::Separable, separable)
