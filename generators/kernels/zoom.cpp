// zoom: every pixel repeated n times each way.
#include <Halide.h>

#include <cstdint>

#include "kernel_generator.h"
#include "lowering/cpu_vectors.h"
#include "schedule/gpu/tiles.h"
#include "schedule/rows.h"

namespace pixlathe::generators {
namespace {

class Zoom : public KernelGenerator<Zoom> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Input<int32_t> factor{"factor", 2, 1, 1 << 20};
  Input<int32_t> row_phase{"row_phase"};  ///< Copies of the input's first row above this output.
  Output<Buffer<void, 2>> output{"output"};

  void configure() { set_types(type, input, output); }

  void generate() { is_gpu_target() ? schedule_for_gpu() : schedule_for_cpu(); }

 private:
  /// Unsigned, because Halide's signed division spends instructions on rounding down.
  Expr get_source_index(const Expr& at) {
    return cast<int32_t>(cast<uint32_t>(at) / cast<uint32_t>(factor));
  }

  /// The formula: output sample (i, y) is input sample (get_source_sample(i), get_source_index(y +
  /// row_phase)).
  Expr get_source_sample(const Expr& i) {
    return get_source_index(i / channels) * channels + i % channels;
  }

  void schedule_for_gpu() {
    const Rows image(input);
    GpuTiles tiles(output, {16 / input.type().bytes(), 4, 128, 1});
    tiles.store(image.load_clamped(get_source_sample(tiles.get_x() + u),
                                   get_source_index(tiles.get_y() + v + row_phase)));
  }

  /// Each source row is widened once, and copied to its output rows.
  void schedule_for_cpu() {
    const Rows image(input);
    const Var i("i");
    const Var y("y");
    OutputRows rows(output);

    Func column("column");
    column(i) = get_source_sample(i);
    // Doubling, the usual case, is shuffles of 16 bytes. Other factors, and its last pixels,
    // gather.
    const int lanes = 16 / input.type().bytes();
    const int step = channels * lanes;
    const Expr doubled = select(factor == 2, image.get_length() / step, 0);
    const RDom shuffled(0, 2 * step, 0, doubled);
    const RDom gathered(2 * step * doubled, rows.get_length() - 2 * step * doubled);
    Func wide("wide");
    wide(i, y) = Halide::undef(type);
    wide(shuffled.y * (2 * step) + shuffled.x, y) =
        shuffle_lanes(image(shuffled.y * step + shuffled.x % step, y), 2 * step,
                      [&](int k) { return k / (2 * channels) * channels + k % channels; });
    wide(gathered, y) = image(column(gathered), y);
    output(i, y) = wide(i, unsafe_promise_clamped((y + row_phase) / factor, image.get_top(),
                                                  image.get_top() + image.get_height() - 1));

    output.dim(0).set_min(0);
    const int vector = natural_vector_size(type);
    output.specialize(output.width() >= vector).vectorize(i, vector);
    column.compute_root();
    wide.compute_root();
    wide.update(0).allow_race_conditions().vectorize(shuffled.x);
    wide.update(1).unscheduled();
  }
};

}  // namespace
}  // namespace pixlathe::generators

HALIDE_REGISTER_GENERATOR(pixlathe::generators::Zoom, zoom)
