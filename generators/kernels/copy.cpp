// Kernels that move samples between layouts, so that the others need to know only flat rows.
#include <Halide.h>

#include <cstdint>

#include "algorithm/alpha.h"
#include "kernel_generator.h"
#include "schedule/pointwise.h"

namespace pixlathe::generators {
namespace {

/// Flat rows to flat rows.
class CopyRows : public KernelGenerator<CopyRows> {
 public:
  Input<Buffer<uint8_t, 2>> input{"input"};
  Output<Buffer<uint8_t, 2>> output{"output"};

  void generate() {
    Pointwise loop(get_target(), output, 1, type);
    loop.write(loop.read(input, 1));
  }
};

/// Color from one image and the last channel from another, as the same numbers.
class Merge : public KernelGenerator<Merge> {
 public:
  GeneratorParam<Type> last_type{"last_type", Halide::UInt(8)};

  Input<Buffer<void, 2>> color{"color"};
  Input<Buffer<void, 2>> last{"last"};
  Output<Buffer<void, 2>> output{"output"};

  void configure() {
    set_types(type, color, output);
    set_types(last_type, last);
  }

  void generate() {
    Pointwise loop(get_target(), output, channels, last_type);
    const Samples kept = loop.read(color, channels);
    const Samples taken = loop.read(last, channels);
    loop.write([&](const Expr& i) {
      return select(is_last_channel(i, channels), cast(type, taken(i)), kept(i));
    });
  }
};

/// Any strides to any strides, for buffers of (x, y, channel). On a GPU a fourth axis, of stride
/// 1, reaches the first sample from the aligned address that the buffer starts at.
class Repack : public KernelGenerator<Repack> {
 public:
  Input<Buffer<>> input{"input"};
  Output<Buffer<>> output{"output"};

  void configure() {
    set_types(type, input, output);
    input.set_dimensions(is_gpu_target() ? 4 : 3);
    output.set_dimensions(is_gpu_target() ? 4 : 3);
  }

  void generate() {
    input.dim(0).set_min(0).set_stride(Expr()).dim(1).set_min(0).dim(2).set_min(0);
    output.dim(0).set_min(0).set_stride(Expr()).dim(1).set_min(0).dim(2).set_min(0);
    if (is_gpu_target()) {
      output(x_, y_, c_, Var()) = Halide::undef(type);
      Func(output).gpu_single_thread();
      output(x_, y_, c_, 0) = input(x_, y_, c_, 0);
      const Var column;
      const Var row;
      const Var part;
      Func(output)
          .update()
          .split(y_, y_, part, 4, Halide::TailStrategy::GuardWithIf)
          .gpu_tile(x_, y_, column, row, 128, 1, Halide::TailStrategy::GuardWithIf)
          .reorder(part, c_, column, row, x_, y_)
          .unroll(part);
      return;
    }
    output(x_, y_, c_) = input(x_, y_, c_);
    output.reorder(x_, c_, y_);
    for (const int count : {3, 4}) {
      vectorize_if(count, is_planar(input) && is_packed(output, count));
      vectorize_if(count, is_packed(input, count) && is_planar(output));
      // Turning a photo upright reads whole pixels from far apart.
      output.specialize(is_packed(output, count) && output.dim(2).extent() == count)
          .reorder(c_, x_)
          .unroll(c_);
    }
  }

 private:
  template <typename Image>
  static Expr is_planar(Image& image) {
    return image.dim(0).stride() == 1;
  }

  template <typename Image>
  static Expr is_packed(Image& image, int count) {
    return image.dim(0).stride() == count && image.dim(2).stride() == 1;
  }

  void vectorize_if(int count, const Expr& layout) {
    const int lanes = natural_vector_size(type);
    output.specialize(layout && output.dim(2).extent() == count && output.dim(0).extent() >= lanes)
        .reorder(c_, x_)
        .unroll(c_)
        .vectorize(x_, lanes);
  }

  Var x_{"x"};
  Var y_{"y"};
  Var c_{"c"};
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::CopyRows, copy_rows)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::Merge, merge)
HALIDE_REGISTER_GENERATOR(pixlathe::generators::Repack, repack)
