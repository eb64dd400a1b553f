// The GPU schedule of every kernel: a thread loads a window into registers, computes a small tile
// from it with unrolled scalar arithmetic, and stores the tile as words.
#pragma once

#include "schedule/rows.h"

namespace pixlathe::generators {

/// A Func over (u, v, thread, block_x, block_y) is a small array private to each thread: sample u
/// of row v, counted from the thread's own origin.
inline const Var u{"u"};
inline const Var v{"v"};
inline const Var thread{"thread"};
inline const Var block_x{"block_x"};
inline const Var block_y{"block_y"};

/// The current thread's element of such an array. `step` is any further loop variables it has.
inline Halide::FuncRef get_thread_element(const Func& array, const Expr& column, const Expr& row,
                                          const std::vector<Expr>& step = {}) {
  std::vector<Expr> args{column, row, thread, block_x, block_y};
  args.insert(args.end(), step.begin(), step.end());
  return array(args);
}

/// Keeps every stage of a per-thread array in registers, computed at `level`.
void keep_in_registers(Func array, const Halide::LoopLevel& level);

/// Divides an output into tiles, one for each thread.
class GpuTiles {
 public:
  struct Shape {
    int width;   ///< Samples in a tile; a whole number of words.
    int height;  ///< Rows in a tile.
    int across;  ///< Tiles in a block, each way.
    int down;
    bool columns_first = false;  ///< Whether neighboring threads go down rather than across.
  };

  GpuTiles(OutputRows output, const Shape& shape);

  [[nodiscard]] const Shape& get_shape() const { return shape_; }

  /// The tile's index in its block, in tiles.
  [[nodiscard]] Expr get_column() const;
  [[nodiscard]] Expr get_row() const;

  /// The first sample and row of the block, and of the thread's tile.
  [[nodiscard]] Expr get_block_left() const { return block_x * (shape_.across * shape_.width); }
  [[nodiscard]] Expr get_block_top() const;
  [[nodiscard]] Expr get_x() const { return get_block_left() + get_column() * shape_.width; }
  [[nodiscard]] Expr get_y() const { return get_block_top() + get_row() * shape_.height; }

  /// Whether the tile holds any sample of the output.
  [[nodiscard]] Expr is_needed() const;

  [[nodiscard]] Halide::LoopLevel get_thread_level() const { return {output_.func, grid_[2]}; }
  [[nodiscard]] Halide::LoopLevel get_block_level() const { return {output_.func, grid_[3]}; }

  /// Defines the output from `sample`, an expression of the per-thread coordinates.
  void store(const Expr& sample);

 private:
  OutputRows output_;
  Shape shape_;
  Halide::RDom grid_;  ///< Run of words, row, thread, and block each way.
};

}  // namespace pixlathe::generators
