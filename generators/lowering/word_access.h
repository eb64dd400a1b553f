// Word-wide GPU accesses to rows of any sample type, at any alignment.
//
// A GPU reaches its memory bandwidth only with accesses of 4 to 16 bytes. Halide's vectors give
// those only where alignment is known when compiling, and on Metal only up to four lanes. These
// markers name the access, and one lowering pass turns them into plain 32-bit loads and stores.
#pragma once

#include "lowering/word_lanes.h"

namespace pixlathe::generators {

/// The widest access, in words, that tiles `width` samples apart can all make.
inline int get_run_word_count(Type type, int width) {
  return std::gcd(width / get_samples_per_word(type), 4);
}

/// Word `k` of the row, counted from the address of `first`, which is a load from an input. That
/// address must be a multiple of `get_run_word_count` (1, 2 or 4) words, and the whole run is read.
Expr load_aligned_word(const Expr& first, const Expr& k, int run_words);

/// The same at any address. It reads the two aligned words that overlap it.
Expr load_unaligned_word(const Expr& first, const Expr& k);

/// The value to assign to a sample of an output so that `words` (1, 2 or 4) are stored from
/// there on, but no more than `remaining_sample_count` samples.
Expr store_words(Type type, const Expr& remaining_sample_count, const std::vector<Expr>& words);

/// Adds the pass that expands the markers. Every pipeline that uses them needs it.
void lower_word_accesses(Halide::Pipeline pipeline);

}  // namespace pixlathe::generators
