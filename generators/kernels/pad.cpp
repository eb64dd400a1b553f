// pad: an image on a canvas of one color.
#include <Halide.h>

#include <cstdint>

#include "kernel_generator.h"
#include "lowering/machine.h"
#include "lowering/word_lanes.h"
#include "schedule/cpu/runs.h"
#include "schedule/gpu/tiles.h"
#include "schedule/gpu/window.h"
#include "schedule/rows.h"

namespace pixlathe::generators {
namespace {

/// Works on bytes, whatever the pixels are: any pixel repeats within 12 bytes or within 16.
class Pad : public KernelGenerator<Pad> {
 public:
  GeneratorParam<int> period{"period", 16};

  Input<Buffer<uint8_t, 2>> input{"input"};  ///< Its rows are numbered as on the canvas.
  Input<int32_t> left{"left"};               ///< Bytes of a canvas row before the image.
  Input<uint32_t[4]> color{"color"};         // NOLINT(modernize-avoid-c-arrays): `period` bytes.
  Output<Buffer<uint8_t, 2>> output{"output"};

  void generate() { is_gpu_target() ? schedule_for_gpu() : schedule_for_cpu(); }

 private:
  /// The color's byte `i` after word `first` of a row.
  Expr get_background(const Expr& i, const Expr& first = 0) {
    const Expr word = mux((first + i / 4) % (period / 4), {color[0], color[1], color[2], color[3]});
    return extract_sample(type, word, i % 4);
  }

  /// The formula.
  Expr compute_sample(const Expr& i, const Expr& y) {
    const Rows image(input);
    return select(image.has_column(i - left) && image.has_row(y), image.load_clamped(i - left, y),
                  get_background(i));
  }

  void schedule_for_gpu() {
    const Rows image(input);
    constexpr int width = 16;
    GpuTiles tiles(output, {width, 1, 128, 1});
    const Expr x = tiles.get_x() - left;
    const Expr touches_image = image.has_row(tiles.get_y()) && x > -width && x < image.get_length();
    const Func window = load_window(
        image,
        {.x = x,
         .y = tiles.get_y(),
         .width = width,
         .rows = 1,
         .is_needed = touches_image,
         .has_rows = image.has_row(tiles.get_y()),
         .edge = [&](const Expr& i, const Expr& y) { return compute_sample(i + left, y); }},
        tiles.get_thread_level());
    tiles.store(select(touches_image, get_thread_element(window, u, v),
                       get_background(u, tiles.get_x() / 4)));
  }

  /// Whole vectors of color wherever the image does not cover them, then the image over those.
  void schedule_for_cpu() {
    const Rows image(input);
    const int lanes = get_vector_bytes(get_target()) * (period == 16 ? 2 : 3);
    const Var i("i");
    const Var y("y");
    Func pattern("pattern");
    pattern(i) = get_background(i);
    pattern.compute_root().bound(i, 0, lanes);

    OutputRows rows(output);
    rows.leave_undefined(y);
    write_run(rows, y, 0, rows.get_length(), lanes, [&](const Expr& first, const Expr& lane, bool) {
      const Expr covered =
          image.has_row(y) && first >= left && first + lanes <= left + image.get_length();
      return Run{pattern(unsafe_promise_clamped(lane, 0, lanes - 1)), !covered};
    });
    write_run(rows, y, left, image.get_length(), lanes,
              [&](const Expr& first, const Expr& lane, bool) {
                return Run{image(first + lane, y), image.has_row(y)};
              });
  }
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::Pad, pad)
