// How a GPU thread reads its part of an input into registers, at any alignment and at any edge.
#pragma once

#include "schedule/gpu/tiles.h"

namespace pixlathe::generators {

/// A rectangle of an input around a thread's tile, in the terms of Window.
struct Region {
  Expr x;
  Expr top;
  int width;
  int rows;
  int halo;
  Expr is_needed;
};

/// The part of an input that one thread reads.
struct Window {
  enum class Form : uint8_t {
    samples,
    floats,
    columns,  ///< For bytes: element (u, v) is a word of sample u from rows 4v to 4v + 3.
  };

  Expr x;          ///< The input sample at u = 0.
  Expr y;          ///< The input row, as an expression of v.
  int width;       ///< How far x moves from thread to thread, in samples.
  int rows;        ///< v is in [0, rows).
  int halo = 0;    ///< u is in [-halo, width + halo).
  Expr is_needed;  ///< False for a thread whose results are never stored.
  Expr has_rows;   ///< Whether every row is inside the image.
  /// Any sample, for threads at an edge. Empty if every window is aligned and can be read whole.
  std::function<Expr(const Expr& i, const Expr& y)> edge;
  bool may_be_aligned = true;  ///< False if only some of a warp's threads would be.

  int x_alignment = width;  ///< What x is a multiple of.
  Form form = Form::samples;
  std::vector<Var> step = {};  ///< Loop variables that x or y depend on.
};

/// The window's samples as a per-thread array, loaded at `level`.
Func load_window(const Rows& input, const Window& window, const Halide::LoopLevel& level);

}  // namespace pixlathe::generators
