// composite: one image over another, by its alpha.
#include <Halide.h>

#include "algorithm/pixel.h"
#include "kernel_generator.h"
#include "schedule/pointwise.h"

namespace pixlathe::generators {
namespace {

class Composite : public KernelGenerator<Composite> {
 public:
  /// Whether the last channel is straight alpha, rather than premultiplied.
  GeneratorParam<bool> has_straight_alpha{"has_straight_alpha", false};

  Input<Buffer<void, 2>> over{"over"};
  Input<Buffer<void, 2>> under{"under"};
  Output<Buffer<void, 2>> output{"output"};

  void configure() { set_types(type, over, under, output); }

  void generate() {
    Pointwise loop(get_target(), output, channels, over.type());
    const Samples top = loop.read(over, channels);
    const Samples bottom = loop.read(under, channels);
    loop.write_pixels([&](const Expr& x, int c) {
      const Expr i = x * channels + c;
      const Expr alpha = x * channels + (channels - 1);
      return has_straight_alpha && c < channels - 1
                 ? composite_straight(top(i), top(alpha), bottom(i), bottom(alpha))
                 : composite_premultiplied(top(i), top(alpha), bottom(i));
    });
  }
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::Composite, composite)
