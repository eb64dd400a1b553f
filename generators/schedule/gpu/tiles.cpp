#include "schedule/gpu/tiles.h"

#include <Halide.h>

#include <utility>
#include <vector>

#include "lowering/expressions.h"
#include "lowering/word_access.h"
#include "lowering/word_lanes.h"
#include "schedule/rows.h"

namespace pixlathe::generators {

using Halide::RDom;

void keep_in_registers(Func array, const Halide::LoopLevel& level) {
  array.compute_at(level).store_in(Halide::MemoryType::Register).unroll(u).unroll(v);
}

GpuTiles::GpuTiles(OutputRows output, const Shape& shape)
    : output_(std::move(output)), shape_(shape) {
  const auto count_blocks = [](const Expr& size, int block) { return (size + block - 1) / block; };
  const int runs = shape.width / get_samples_per_word(output_.type) /
                   get_run_word_count(output_.type, shape.width);
  grid_ = RDom({{0, runs},
                {0, shape.height},
                {0, shape.across * shape.down},
                {0, count_blocks(output_.get_length(), shape.across * shape.width)},
                {0, count_blocks(output_.get_height(), shape.down * shape.height)}},
               "grid");
}

Expr GpuTiles::get_column() const {
  if (shape_.down == 1) {
    return thread;
  }
  return shape_.columns_first ? thread / shape_.down : thread % shape_.across;
}

Expr GpuTiles::get_row() const {
  if (shape_.down == 1) {
    return 0;
  }
  return shape_.columns_first ? thread % shape_.down : thread / shape_.across;
}

Expr GpuTiles::get_block_top() const {
  return output_.get_top() + block_y * (shape_.down * shape_.height);
}

Expr GpuTiles::is_needed() const {
  return get_x() < output_.get_length() && get_y() < output_.get_top() + output_.get_height();
}

void GpuTiles::store(const Expr& sample) {
  const Type type = output_.type;
  const int per_word = get_samples_per_word(type);
  const int run = get_run_word_count(type, shape_.width);
  const auto map_to_grid = [&](const Expr& expr) {
    const Expr in_block = substitute_variable(expr, thread, grid_[2]);
    return substitute_variable(substitute_variable(in_block, block_x, grid_[3]), block_y, grid_[4]);
  };

  Func tile("tile");
  get_thread_element(tile, u, v) = sample;
  keep_in_registers(tile, get_thread_level());

  const Expr first = grid_[0] * (run * per_word);
  std::vector<Expr> words;
  words.reserve(run);
  for (int k = 0; k < run; ++k) {
    words.push_back(pack_word(type, [&](int lane) {
      return map_to_grid(get_thread_element(tile, first + k * per_word + lane, grid_[1]));
    }));
  }
  const Expr i = map_to_grid(get_x()) + first;
  const Expr row_number = map_to_grid(get_y()) + grid_[1];
  const Expr bottom = output_.get_top() + output_.get_height();
  const Expr remaining_sample_count = select(row_number < bottom, output_.get_length() - i, 0);

  // Scheduled on the host, even this empty stage would make Halide want the output there.
  output_.leave_undefined();
  output_.func.gpu_single_thread();
  output_.func(unsafe_promise_clamped(i, 0, output_.get_length() - 1),
               unsafe_promise_clamped(row_number, output_.get_top(), bottom - 1)) =
      store_words(type, remaining_sample_count, words);
  output_.func.update()
      .allow_race_conditions()
      .unroll(grid_[0])
      .unroll(grid_[1])
      .gpu_threads(grid_[2])
      .gpu_blocks(grid_[3], grid_[4]);
}

}  // namespace pixlathe::generators
