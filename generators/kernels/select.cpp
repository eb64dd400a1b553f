// select and blend: two images joined through a mask.
#include <Halide.h>

#include <cstdint>

#include "algorithm/pixel.h"
#include "kernel_generator.h"
#include "schedule/pointwise.h"

namespace pixlathe::generators {
namespace {

class Select : public KernelGenerator<Select> {
 public:
  Input<Buffer<void, 2>> a{"a"};
  Input<Buffer<void, 2>> b{"b"};
  Input<Buffer<uint8_t, 2>> mask{"mask"};  ///< One sample a pixel.
  Input<uint8_t> threshold{"threshold"};
  Output<Buffer<void, 2>> output{"output"};

  void configure() { set_types(type, a, b, output); }

  void generate() {
    Pointwise loop(get_target(), output, channels, mask.type(), Pointwise::Granule::sample);
    const Samples first = loop.read(a, channels);
    const Samples second = loop.read(b, channels);
    const Samples level = loop.read_per_pixel(mask);
    loop.write(
        [&](const Expr& i) { return select_by_mask(first(i), second(i), level(i), threshold); });
  }
};

class Blend : public KernelGenerator<Blend> {
 public:
  /// Whether the last channel is straight alpha.
  GeneratorParam<bool> has_straight_alpha{"has_straight_alpha", false};

  Input<Buffer<void, 2>> a{"a"};
  Input<Buffer<void, 2>> b{"b"};
  Input<Buffer<uint8_t, 2>> mask{"mask"};  ///< One sample a pixel: 255 is all `a`.
  Output<Buffer<void, 2>> output{"output"};

  void configure() { set_types(type, a, b, output); }

  void generate() {
    // On a CPU, arithmetic limits a blend of bytes, and whole pixels share some of it.
    Pointwise loop(get_target(), output, channels, mask.type(),
                   (a.type().bits() == 8 && !is_gpu_target()) || has_straight_alpha
                       ? Pointwise::Granule::pixel
                       : Pointwise::Granule::sample);
    const Samples first = loop.read(a, channels);
    const Samples second = loop.read(b, channels);
    const Samples level = loop.read_per_pixel(mask);
    if (!has_straight_alpha) {
      loop.write([&](const Expr& i) {
        return blend_by_mask(get_target(), first(i), second(i), level(i));
      });
      return;
    }
    loop.write_pixels([&](const Expr& x, int c) {
      const Expr i = x * channels + c;
      const Expr alpha = x * channels + (channels - 1);
      return c < channels - 1 ? blend_by_mask_and_alpha(first(i), first(alpha), second(i),
                                                        second(alpha), level(i))
                              : blend_by_mask(get_target(), first(i), second(i), level(i));
    });
  }
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::Select, select)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::Blend, blend)
