// Taking a GPU's 32-bit words apart into samples, and putting them together. Done with shifts and
// masks, that is half of a filter's instructions, so on CUDA one lowering pass spells these as the
// short vectors for which Halide has single instructions.
#pragma once

#include "lowering/expressions.h"

namespace pixlathe::generators {

/// Samples per word.
inline int get_samples_per_word(Type type) { return 32 / type.bits(); }

/// Sample `lane` of a word.
Expr extract_sample(Type type, const Expr& word, const Expr& lane);

/// The same as a float.
Expr extract_float(Type type, const Expr& word, const Expr& lane);

/// The word that holds `sample(0)`, `sample(1)` and so on.
Expr pack_word(Type type, const std::function<Expr(int)>& sample);

/// The word that holds byte `lane` of `word(0)` to `word(3)`.
Expr pack_byte_column(const Values& word, const Expr& lane);

/// Whether add_byte_products() can be used. It takes two instructions, and none for two zero taps.
bool has_byte_products(const Halide::Target& target);

/// `sum` plus byte k of `word` times the int16 `tap(k)`, for k from 0 to 3.
Expr add_byte_products(const Expr& sum, const Expr& word, const Values& tap);

/// Adds the pass that expands these. Every pipeline that uses them needs it.
void lower_word_lanes(Halide::Pipeline pipeline, const Halide::Target& target);

}  // namespace pixlathe::generators
