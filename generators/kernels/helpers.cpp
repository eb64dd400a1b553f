// The kernels behind pixlathe/helpers.h. They run once for an image or a batch, on the CPU, so they
// take (x, y, channel) buffers with any strides and keep to plain schedules.
#include <Halide.h>

#include <cstdint>

#include "algorithm/pixel.h"
#include "algorithm/rounding.h"
#include "kernel_generator.h"
#include "lowering/expressions.h"

namespace pixlathe::generators {
namespace {

const Var x{"x"};
const Var y{"y"};
const Var c{"c"};

template <typename... Buffers>
void allow_any_layout(Buffers&... buffers) {
  (buffers.dim(0).set_stride(Expr()).set_min(0).dim(1).set_min(0).dim(2).set_min(0), ...);
}

/// A value from 0 to 1 as a sample of `type`, rounded to nearest. For integers, NaN gives 0.
Expr scale_to_sample(Type type, const Expr& value) {
  if (type.is_float()) {
    return value;
  }
  const Expr sample =
      float_to_sample(type, value * static_cast<float>(get_full_scale(type)) + 0.5F);
  return select(is_not_a_number(value), cast(type, 0), sample);
}

class Convert : public KernelGenerator<Convert> {
 public:
  GeneratorParam<Type> output_type{"output_type", Halide::UInt(8)};
  /// Whether the uint16 input holds the bits of float16 samples.
  GeneratorParam<bool> is_half{"is_half", false};

  Input<Buffer<void, 3>> input{"input"};
  Input<bool> input_has_alpha{"input_has_alpha"};
  Input<bool> input_premultiplied{"input_premultiplied"};
  Input<bool> swaps_red_and_blue{"swaps_red_and_blue"};
  Input<bool> output_has_alpha{"output_has_alpha"};
  Input<bool> output_premultiplied{"output_premultiplied"};
  Output<Buffer<void, 3>> output{"output"};

  void configure() {
    set_types(type, input);
    set_types(output_type, output);
  }

  void generate() {
    const auto sample = [&](const Expr& channel) {
      const Expr stored = input(x, y, clamp(channel, 0, input.channels() - 1));
      return is_half ? decode_gain(get_target(), Halide::Float(32), stored)
                     : cast<float>(stored) / static_cast<float>(get_full_scale(type));
    };
    const Expr alpha = select(input_has_alpha, sample(input.channels() - 1), 1.0F);
    const Expr color = sample(select(input.channels() < 3, 0, swaps_red_and_blue, 2 - c, c));
    const Expr weighted = select(input_premultiplied, color, color * alpha);
    const Expr straight = select(!input_premultiplied, color, alpha > 0, color / alpha, 0.0F);
    const Expr value = select(!output_has_alpha, weighted + (1 - alpha), c == output.channels() - 1,
                              alpha, output_premultiplied, weighted, straight);
    output(x, y, c) = scale_to_sample(output_type, value);

    allow_any_layout(input, output);
    output.reorder(x, c, y).specialize(output.width() >= 8).vectorize(x, 8);
  }
};

class MakeMask : public KernelGenerator<MakeMask> {
 public:
  Input<Buffer<void, 3>> colors{"colors"};
  Input<bool> is_hard{"is_hard"};
  Input<float> threshold{"threshold"};
  Output<Buffer<uint8_t, 3>> mask{"mask"};

  void configure() { set_types(type, colors); }

  void generate() {
    const auto color = [&](int index) { return colors(x, y, min(index, colors.channels() - 1)); };
    const Expr level = cast<float>(max(color(0), color(1), color(2)));
    const Expr soft = level / static_cast<float>(get_full_scale(type));
    const Expr hard = select(level > threshold && !is_not_a_number(level), 1.0F, 0.0F);
    mask(x, y, c) = scale_to_sample(Halide::UInt(8), select(is_hard, hard, soft));
    allow_any_layout(colors, mask);
  }
};

class Extremes : public KernelGenerator<Extremes> {
 public:
  Input<Buffer<void, 3>> input{"input"};
  Output<Buffer<double, 3>> output{"output"};  ///< For each row: the lowest, then the highest.

  void configure() { set_types(type, input); }

  void generate() {
    const RDom r(0, input.channels(), 0, input.width());
    const Expr sample = cast<float>(input(r.y, y, r.x));
    const Expr signed_sample = select(x == 0, -sample, sample);
    const Expr lowest = Halide::Float(32).min();
    const Expr extreme = maximum(select(is_not_a_number(sample), lowest, signed_sample));
    output(x, y, c) = cast<double>(select(x == 0, -extreme, extreme));
    allow_any_layout(input, output);
  }
};

/// What the two flat-field kernels share: the light that each sample of the flat received.
template <typename Derived>
class FlatKernel : public KernelGenerator<Derived> {
 public:
  Halide::GeneratorInput<Buffer<void, 3>> flat{"flat"};
  Halide::GeneratorInput<Buffer<void, 3>> dark{"dark"};
  Halide::GeneratorInput<bool> has_dark{"has_dark"};

  void configure() { this->set_types(this->type, flat, dark); }

 protected:
  /// 0 for a dead sample.
  Expr get_signal(const Expr& column, const Expr& channel) {
    const Expr black = select(has_dark, cast<double>(dark(column, y, channel)), Expr(0.0));
    const Expr signal = cast<double>(flat(column, y, channel)) - black;
    return select(is_not_a_number(cast<float>(signal)), Expr(0.0), max(signal, Expr(0.0)));
  }
};

class FlatSums : public FlatKernel<FlatSums> {
 public:
  /// For each row and color: the light, the live samples, and the pixels with any dead sample.
  Output<Buffer<double, 3>> sums{"sums"};

  void generate() {
    const RDom r(0, flat.width());
    const auto is_live = [&](const Expr& channel) {
      return get_signal(r, min(channel, flat.channels() - 1)) > 0;
    };
    sums(x, y, c) = sum(mux(x, {get_signal(r, c), cast<double>(is_live(c)),
                                cast<double>(!(is_live(0) && is_live(1) && is_live(2)))}));
    allow_any_layout(flat, dark, sums);
    sums.bound(x, 0, 3).unroll(x);
  }
};

class FlatMap : public FlatKernel<FlatMap> {
 public:
  Input<double[3]> means{"means"};  // NOLINT(modernize-avoid-c-arrays)
  Output<Buffer<float, 3>> map{"map"};

  void generate() {
    const Expr mean = mux(c, {means[0], means[1], means[2]});
    map(x, y, c) = select(get_signal(x, c) > 0, cast<float>(mean / get_signal(x, c)), 1.0F);
    allow_any_layout(flat, dark, map);
    map.reorder(c, x, y);
  }
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::Convert, convert)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::MakeMask, make_mask)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::Extremes, extremes)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::FlatSums, flat_sums)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::FlatMap, flat_map)
