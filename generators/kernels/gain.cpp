// gain: dark-frame subtraction and a gain for each pixel or sample.
#include <Halide.h>

#include <cstdint>
#include <vector>

#include "algorithm/alpha.h"
#include "algorithm/pixel.h"
#include "kernel_generator.h"
#include "schedule/pointwise.h"

namespace pixlathe::generators {
namespace {

class Gain : public KernelGenerator<Gain> {
 public:
  /// A uint16 holds the bits of a float16.
  GeneratorParam<Type> map_type{"map_type", Halide::Float(32)};
  /// 1, or 3 with four channels. A gain for every sample is the case of one channel.
  GeneratorParam<int> map_channels{"map_channels", 1};
  /// Whether the last channel is copied.
  GeneratorParam<bool> has_alpha{"has_alpha", false};

  Input<Buffer<void, 2>> input{"input"};
  Input<Buffer<void, 2>> map{"map"};
  Input<Buffer<void, 2>> dark{"dark"};  ///< Read only if `has_dark`.
  Input<bool> has_dark{"has_dark"};
  Input<int32_t> white{"white"};
  Input<bool> truncate{"truncate"};
  Output<Buffer<void, 2>> output{"output"};

  void configure() {
    set_types(type, input, dark, output);
    set_types(map_type, map);
  }

  void generate() {
    const Type narrowest = map.type().bits() < input.type().bits() ? map.type() : input.type();
    Pointwise loop(get_target(), output, channels, narrowest, Pointwise::Granule::sample);
    const Samples sample = loop.read(input, channels);
    const Samples gain = read_gains(loop);
    const Samples black = loop.read(dark, channels, has_dark);
    loop.write(
        [&](const Expr& i) {
          const Expr corrected =
              apply_gain(sample(i), select(has_dark, black(i), cast(type, 0)), gain(i), white,
                         truncate, has_exact_half_product(get_target(), type, map_type));
          return has_alpha ? select(is_last_channel(i, channels), sample(i), corrected) : corrected;
        },
        list_common_cases());
  }

 private:
  /// Floats move so slowly that the options' arithmetic does not show.
  std::vector<Expr> list_common_cases() {
    if (input.type().is_float()) {
      return {};
    }
    const Expr plain = !has_dark && !truncate;
    return is_gpu_target() ? std::vector{plain} : std::vector{plain, has_dark && !truncate};
  }

  /// The gain of each sample.
  Samples read_gains(Pointwise& loop) {
    const Samples decode = [this](const Expr& stored) {
      return decode_gain(get_target(), type, stored);
    };
    if (map_channels == 1) {
      return loop.read_per_pixel(map, decode);
    }
    return [decode, stored = loop.read(map, 3)](const Expr& i) {
      return decode(stored(i / 4 * 3 + min(i % 4, 2)));
    };
  }
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::Gain, gain)
