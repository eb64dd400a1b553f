// What a Halide schedule cannot say about a CPU's vectors. These markers say it, and one lowering
// pass turns them into Halide's own shuffles and prefetches once the loops are vectorized.
#pragma once

#include "lowering/expressions.h"

namespace pixlathe::generators {

/// In every `run` lanes of a vectorized loop, lane k gets what `value` is in lane source_of(k).
/// Left to find a shuffle in the indices of a load, Halide often gathers instead.
Expr shuffle_lanes(const Expr& value, int run, const std::function<int(int)>& source_of);

/// What `value` is in the last channel of each lane's pixel.
inline Expr broadcast_last_channel(const Expr& value, int channels) {
  return shuffle_lanes(value, channels, [&](int) { return channels - 1; });
}

/// Wide x86 vectors interleave and pack lanes within each 128 bits. In this order, `narrow` values
/// need no further shuffle on the way to sums of pairs, nor after from_pairing_order() on the way
/// back.
Expr to_pairing_order(const Halide::Target& target, const Expr& narrow);
Expr from_pairing_order(const Halide::Target& target, Type narrow, const Expr& value);

/// The side of a square of `type` whose rows are 128 bits long.
inline int get_square_side(Type type) { return 16 / type.bytes(); }

/// Transposes such squares. The lanes are get_square_side() rows of `width`, with squares side by
/// side.
Expr transpose_squares(const Expr& value, int width);

/// (a + b) * scale as int16, for bytes and a scale up to 64: on x86, one multiply-add of pairs.
Expr add_scaled_pair(const Halide::Target& target, const Expr& a, const Expr& b, int scale);

/// A zero of `type`. Computing it prefetches the vector that `sample` would load. A filter reads a
/// row in one loop and computes in another, and it is the second that has time to spare for it.
Expr make_prefetch_marker(Type type, const Expr& sample);

/// Adds the pass that expands the markers. Every pipeline that uses them needs it.
void lower_cpu_vectors(Halide::Pipeline pipeline);

}  // namespace pixlathe::generators
