#include "lowering/word_lanes.h"

#include <Halide.h>

#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <vector>

#include "lowering/expressions.h"

namespace pixlathe::generators {

using Halide::cast;
using Halide::Int;
using Halide::UInt;
namespace ir = Halide::Internal;

namespace {

constexpr const char* pick_marker = "pixlathe_pick_bytes";
constexpr const char* join_marker = "pixlathe_join_samples";
constexpr const char* products_marker = "pixlathe_byte_products";

/// Each hexadecimal digit of `order`, a constant once loops are unrolled, picks one byte of the
/// result: 0 to 3 from `a`, and 4 to 7 from `b`.
Expr pick_bytes(const Expr& a, const Expr& b, const Expr& order) {
  return ir::Call::make(UInt(32), pick_marker, {a, b, order}, ir::Call::PureExtern);
}

Expr view_as_bytes(const Expr& word) { return ir::Reinterpret::make(UInt(8, 4), word); }

class LowerWordLanes : public ir::IRMutator {
 public:
  explicit LowerWordLanes(bool as_vectors) : as_vectors_(as_vectors) {}

 private:
  using IRMutator::visit;

  Expr visit(const ir::Call* call) override {
    if (call->name == pick_marker) {
      return lower_pick(mutate(call->args));
    }
    if (call->name == join_marker) {
      return lower_join(mutate(call->args));
    }
    return call->name == products_marker ? lower_products(mutate(call->args))
                                         : IRMutator::visit(call);
  }

  [[nodiscard]] Expr lower_pick(const std::vector<Expr>& args) const {
    const std::optional<int64_t> order = ir::as_const_int(args[2]);
    if (!order) {
      throw std::logic_error("the lanes of a word need an unrolled loop");
    }
    std::vector<int> lanes;
    std::vector<Expr> bytes;
    for (int k = 0; k < 4; ++k) {
      lanes.push_back(static_cast<int>(*order >> (4 * k)) & 7);
      bytes.push_back(extract_sample(UInt(8), args[lanes.back() / 4], lanes.back() % 4));
    }
    if (!as_vectors_) {
      return ir::simplify(lower_join(bytes));
    }
    return ir::Reinterpret::make(
        UInt(32), ir::Shuffle::make({view_as_bytes(args[0]), view_as_bytes(args[1])}, lanes));
  }

  [[nodiscard]] Expr lower_join(const std::vector<Expr>& samples) const {
    if (as_vectors_) {
      return ir::Reinterpret::make(UInt(32), ir::Shuffle::make_concat(samples));
    }
    Expr word = cast<uint32_t>(samples[0]);
    for (int lane = 1; lane < std::ssize(samples); ++lane) {
      word = word | (cast<uint32_t>(samples[lane]) << (lane * samples[lane].type().bits()));
    }
    return word;
  }

  /// The arguments are the sum, the word and the taps.
  static Expr lower_products(const std::vector<Expr>& args) {
    const Expr taps = ir::Shuffle::make_concat({args.begin() + 2, args.end()});
    const Expr products = widening_mul(taps, cast(Int(16, 4), view_as_bytes(args[1])));
    return args[0] + ir::VectorReduce::make(ir::VectorReduce::Add, products, 1);
  }

  bool as_vectors_;
};

}  // namespace

Expr extract_sample(Type type, const Expr& word, const Expr& lane) {
  return reinterpret(type, cast(UInt(type.bits()), word >> cast<uint32_t>(lane * type.bits())));
}

Expr extract_float(Type type, const Expr& word, const Expr& lane) {
  if (!type.is_uint()) {
    return cast<float>(extract_sample(type, word, lane));
  }
  // A GPU converts 8x slower than it adds, so the sample becomes the significand of 2^23 instead.
  const Expr order = type.bits() == 8 ? 0x7650 + lane : 0x7610 + 0x22 * lane;
  return Halide::reinterpret<float>(pick_bytes(word, Expr(0x4B000000U), order)) - 0x1p23F;
}

Expr pack_word(Type type, const std::function<Expr(int)>& sample) {
  std::vector<Expr> samples(get_samples_per_word(type));
  for (int lane = 0; lane < get_samples_per_word(type); ++lane) {
    samples[lane] = reinterpret(UInt(type.bits()), sample(lane));
  }
  return samples.size() == 1 ? samples[0]
                             : ir::Call::make(UInt(32), join_marker, samples, ir::Call::PureExtern);
}

Expr pack_byte_column(const Values& word, const Expr& lane) {
  // Two lanes share each of the inner words.
  const Expr pairs = 0x5140 + 0x2222 * (lane / 2);
  return pick_bytes(pick_bytes(word(0), word(1), pairs), pick_bytes(word(2), word(3), pairs),
                    0x5410 + 0x2222 * (lane % 2));
}

bool has_byte_products(const Halide::Target& target) {
  return target.get_cuda_capability_lower_bound() >= 61;
}

Expr add_byte_products(const Expr& sum, const Expr& word, const Values& tap) {
  return ir::Call::make(Int(32), products_marker, {sum, word, tap(0), tap(1), tap(2), tap(3)},
                        ir::Call::PureExtern);
}

void lower_word_lanes(Halide::Pipeline pipeline, const Halide::Target& target) {
  pipeline.add_custom_lowering_pass(new LowerWordLanes(target.has_feature(Halide::Target::CUDA)));
}

}  // namespace pixlathe::generators
