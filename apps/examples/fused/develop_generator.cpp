// A user's own pipeline, from pixlathe's formulas and schedules: gain, gray and a 3x3 kernel in one
// pass.
#include <Halide.h>

#include <cstdint>
#include <functional>

#include "algorithm/pixel.h"
#include "kernel_generator.h"
#include "lowering/expressions.h"
#include "schedule/gpu/tiles.h"
#include "schedule/gpu/window.h"
#include "schedule/rows.h"

namespace {

using namespace pixlathe::generators;

class Develop : public KernelGenerator<Develop> {
 public:
  Input<Buffer<uint8_t, 2>> frame{"frame"};  ///< Flat RGB rows.
  Input<Buffer<uint16_t, 2>> map{"map"};     ///< The bits of float16 gains.
  Input<Buffer<int16_t, 2>> taps{
      "taps"};  ///< 3x3 whole numbers, whose magnitudes sum to 128 at most.
  Output<Buffer<uint8_t, 2>> output{"output"};  ///< At least 64 pixels wide.

  void generate() { is_gpu_target() ? schedule_for_gpu() : schedule_for_cpu(); }

 private:
  using Neighbor = std::function<Expr(int dx, int dy)>;

  /// The gray level of a pixel after its gain.
  Expr compute_level(const Values& color, const Expr& stored_gain) {
    const Expr gain = decode_gain(get_target(), type, stored_gain);
    const auto corrected = [&](int c) {
      return apply_gain(color(c), cast<uint8_t>(0), gain, 255, make_boolean(false),
                        has_exact_half_product(get_target(), type, map.type()));
    };
    return compute_luma({corrected(0), corrected(1), corrected(2)}, {6966, 23436, 2366}, 16384);
  }

  Expr apply_kernel(const Neighbor& level) {
    const Type wide = is_gpu_target() ? Halide::Int(32) : Halide::Int(16);
    Expr sum = cast(wide, 0);
    for (int k = 0; k < 9; ++k) {
      sum += cast(wide, level(k % 3 - 1, k / 3 - 1)) * cast(wide, taps(k % 3, k / 3));
    }
    return Halide::saturating_cast<uint8_t>(sum);
  }

  /// A block develops 512 x 8 pixels into shared memory, 16 for each thread, and filters the
  /// 480 x 6 in their middle.
  void schedule_for_gpu() {
    constexpr int run = 16;
    GpuTiles tiles(output, {4, 3, 120, 2});
    const Expr left = tiles.get_block_left() - run;
    const Expr x = left + thread % 32 * run;
    const Expr y = clamp(tiles.get_block_top() - 1 + thread / 32, 0, map.height() - 1);
    Func level("level");
    const auto load_row = [&](const Rows& image, int channels) {
      return load_window(
          image,
          {.x = x * channels,
           .y = y,
           .width = run * channels,
           .rows = 1,
           .is_needed = x >= 0 && x < map.width(),
           .has_rows = make_boolean(true),
           .edge = [&](const Expr& i, const Expr& row) { return image.load_clamped(i, row); }},
          {level, thread});
    };
    const Func samples = load_row(frame, 3);
    const Func gains = load_row(map, 1);
    get_thread_element(level, u, v) = compute_level(
        [&](const Expr& c) -> Expr { return get_thread_element(samples, 3 * u + c, v); },
        get_thread_element(gains, u, v));
    level.compute_at(tiles.get_block_level()).store_in(Halide::MemoryType::GPUShared);
    level.bound(u, 0, run).bound(v, 0, 1).bound(thread, 0, 256).unroll(u).gpu_threads(thread);

    const Expr column = clamp(tiles.get_x() + u, 0, map.width() - 1) - left;
    const Expr at = (tiles.get_row() * 3 + v + 1) * 512 + unsafe_promise_clamped(column, 0, 511);
    Func neighborhood("near");
    get_thread_element(neighborhood, u, v) =
        cast<int32_t>(level(at % run, 0, at / run, block_x, block_y));
    keep_in_registers(neighborhood, tiles.get_thread_level());
    tiles.store(apply_kernel(
        [&](int dx, int dy) -> Expr { return get_thread_element(neighborhood, u + dx, v + dy); }));
  }

  /// Each thread takes a band of rows, and keeps only the last few of each stage.
  void schedule_for_cpu() {
    const Var x("x");
    const Var y("y");
    const Var band("band");
    const int lanes = natural_vector_size<uint8_t>();

    Func level("level");
    level(x, y) = Halide::undef<uint8_t>();
    const Expr row = clamp(y, 0, map.height() - 1);
    const RDom r(0, lanes, 0, (map.width() + lanes - 1) / lanes);
    const Expr at = min(r.y * lanes, map.width() - lanes) + r.x;
    level(at, y) =
        compute_level([&](const Expr& c) { return frame(3 * at + c, row); }, map(at, row));
    level(-1, y) = level(0, y);
    level(map.width(), y) = level(map.width() - 1, y);
    output(x, y) = apply_kernel([&](int dx, int dy) -> Expr { return level(x + dx, y + dy); });

    output.split(y, band, y, 64, Halide::TailStrategy::GuardWithIf)
        .parallel(band)
        .vectorize(x, lanes);
    level.store_at(output, band).compute_at(output, y);
    level.update(0).allow_race_conditions().vectorize(r.x);
    level.update(1).unscheduled();
    level.update(2).unscheduled();
  }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(Develop, develop)
