// The signatures of the generated libraries' functions. Halide checks their arguments, answers
// bounds queries and writes their headers; each then calls runtime/bindings/halide for the pixels.
#include <Halide.h>

#include <cstdint>
#include <string>
#include <vector>

#include "kernel_abi.h"
#include "lowering/expressions.h"

namespace pixlathe::generators {
namespace {

using Halide::Buffer;

const Var x{"x"};
const Var y{"y"};
const Var c{"c"};

template <typename Derived>
class EntryPoint : public Halide::Generator<Derived> {
 public:
  /// The target's index in the runtime's tables, and its API.
  Halide::GeneratorParam<int> target_index{"target_index", 0};
  Halide::GeneratorParam<std::string> api{"api", "cpu"};

 protected:
  /// Defines `output` as pixlathe_run_`operation`(adapter, target_index, arguments..., output).
  template <typename Output>
  void define_call(const std::string& operation, std::vector<Halide::ExternFuncArgument> arguments,
                   Output& output) {
    arguments.insert(
        arguments.begin(),
        {call_pointer_function("pixlathe_get_adapter_" + api.value()), Expr(target_index.value())});
    Func(output).define_extern("pixlathe_run_" + operation, arguments, output.type(), {x, y, c},
                               Halide::NameMangling::C,
                               Halide::get_default_device_api_for_target(this->get_target()));
    allow_any_strides(output);
  }

  /// Lifts Halide's default that x has a stride of 1.
  template <typename... Buffers>
  static void allow_any_strides(Buffers&... buffers) {
    (buffers.dim(0).set_stride(Expr()), ...);
  }
};

class Gray : public EntryPoint<Gray> {
 public:
  Input<Buffer<uint8_t, 3>> input{"input"};
  /// For channels 0, 1 and 2, times 32768.
  Input<int32_t[3]> weight{"weight", 0, 0, 33096};  // NOLINT(modernize-avoid-c-arrays)
  Input<bool> truncate{"truncate"};
  Output<Buffer<uint8_t, 3>> output{"output"};  ///< Every channel gets the gray level.

  void generate() {
    allow_any_strides(input);
    define_call("gray", {input, weight[0], weight[1], weight[2], truncate}, output);
  }
};

class Select : public EntryPoint<Select> {
 public:
  Input<Buffer<uint8_t, 3>> a{"a"};
  Input<Buffer<uint8_t, 3>> b{"b"};
  Input<Buffer<uint8_t, 3>> mask{"mask"};  ///< Its channel 0 applies to every channel.
  Input<uint8_t> threshold{"threshold"};
  Output<Buffer<uint8_t, 3>> output{"output"};

  void generate() {
    allow_any_strides(a, b, mask);
    define_call("select", {a, b, mask, threshold}, output);
  }
};

class Gain : public EntryPoint<Gain> {
 public:
  Input<Buffer<uint8_t, 3>> input{"input"};
  /// float32, uint8, or the bits of float16 as uint16. Its channel 0 applies to every channel.
  Input<Buffer<void, 3>> map{"map"};
  Input<bool> truncate{"truncate"};
  Output<Buffer<uint8_t, 3>> output{"output"};

  void generate() {
    allow_any_strides(input, map);
    define_call("gain", {input, map, truncate}, output);
  }
};

constexpr int last_border = static_cast<int>(abi::BorderMode::wrap);

/// Output (x, y) is centered on input (x, y).
class Convolve : public EntryPoint<Convolve> {
 public:
  Input<Buffer<void, 3>> input{"input"};
  Input<Buffer<float, 2>> kernel{"kernel"};
  Input<float> bias{"bias"};
  Input<int32_t> border{"border", 0, 0, last_border};
  Input<float> border_value{"border_value"};
  Input<bool> truncate{"truncate"};
  Output<Buffer<void, 3>> output{"output"};

  void generate() {
    allow_any_strides(input);
    define_call("convolve", {input, kernel, bias, border, border_value, truncate}, output);
  }
};

/// Output (x, y) is centered on input (x, y).
class Blur : public EntryPoint<Blur> {
 public:
  Input<Buffer<void, 3>> input{"input"};
  Input<float> sigma{"sigma", 1, 0, 1000};
  Input<int32_t> taps{"taps", 0, 0, 255};  ///< 0 does not truncate the Gaussian.
  Input<int32_t> border{"border", 0, 0, last_border};
  Input<float> border_value{"border_value"};
  Input<bool> truncate{"truncate"};
  Output<Buffer<void, 3>> output{"output"};

  void generate() {
    allow_any_strides(input);
    define_call("blur", {input, sigma, taps, border, border_value, truncate}, output);
  }
};

/// The whole input fills the whole output.
class Resize : public EntryPoint<Resize> {
 public:
  Input<Buffer<void, 3>> input{"input"};
  Output<Buffer<void, 3>> output{"output"};

  void generate() {
    allow_any_strides(input);
    define_call("resize", {input}, output);
  }
};

/// The output is the canvas.
class SquareBlur : public EntryPoint<SquareBlur> {
 public:
  Input<Buffer<uint8_t, 3>> input{"input"};
  Input<float> sigma{"sigma", 1, 0, 1000};  ///< In canvas pixels.
  Input<int32_t> taps{"taps", 0, 0, 255};   ///< 0 does not truncate the Gaussian.
  Input<bool> anchor_at_start{"anchor_at_start"};
  Input<bool> truncate{"truncate"};
  Output<Buffer<uint8_t, 3>> output{"output"};

  void generate() {
    allow_any_strides(input);
    add_requirement(output.width() >= input.width() && output.height() >= input.height(),
                    "the output must hold the input");
    define_call("square_blur", {input, sigma, taps, anchor_at_start, truncate}, output);
  }
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::Gray, gray)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::Select, select)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::Gain, gain)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::Convolve, convolve)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::Blur, blur)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::Resize, resize)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::SquareBlur, square_blur)
