#include "lowering/cpu_vectors.h"

#include <Halide.h>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <vector>

#include "lowering/expressions.h"
#include "lowering/machine.h"

namespace pixlathe::generators {

namespace ir = Halide::Internal;

namespace {

constexpr const char* shuffle_marker = "pixlathe_shuffle_lanes";
constexpr const char* prefetch_marker = "pixlathe_prefetch";
constexpr const char* pair_marker = "pixlathe_pair_sum";
constexpr int cache_line = 64;

class LowerCpuVectors : public ir::IRMutator {
  using IRMutator::visit;

  Expr visit(const ir::Call* call) override {
    if (call->name == shuffle_marker) {
      return lower_shuffle(*call);
    }
    if (call->name == pair_marker) {
      const Expr pairs =
          ir::Shuffle::make_interleave({mutate(call->args[0]), mutate(call->args[1])});
      const Expr scale = ir::Shuffle::make_concat({call->args[2], call->args[2]});
      return ir::VectorReduce::make(ir::VectorReduce::SaturatingAdd, widening_mul(pairs, scale),
                                    call->type.lanes());
    }
    return call->name == prefetch_marker ? lower_prefetch(*call) : IRMutator::visit(call);
  }

  Expr lower_shuffle(const ir::Call& call) {
    const int run = static_cast<int>(call.args.size()) - 1;
    if (call.type.lanes() % run != 0) {
      throw std::logic_error("shuffle_lanes needs a loop vectorized by a whole number of its runs");
    }
    std::vector<int> lanes(call.type.lanes());
    for (int k = 0; k < call.type.lanes(); ++k) {
      const auto source = ir::as_const_int(call.args[1 + k % run]).value_or(0);
      lanes[k] = k / run * run + static_cast<int>(source);
    }
    return ir::Shuffle::make({mutate(call.args[0])}, lanes);
  }

  static Expr lower_prefetch(const ir::Call& call) {
    const auto* load = call.args[0].as<ir::Load>();
    if (load == nullptr) {
      throw std::logic_error("a prefetch needs a plain load");
    }
    const Type sample = load->type.element_of();
    const Expr buffer = ir::Variable::make(Halide::Handle(), load->name);
    Expr zero = ir::make_zero(call.type);
    for (int lane = 0; lane < load->type.lanes(); lane += cache_line / sample.bytes()) {
      const Expr line =
          ir::Call::make(sample, ir::Call::prefetch,
                         {buffer, ir::extract_lane(load->index, lane), 1, 0}, ir::Call::Intrinsic);
      zero = ir::Call::make(call.type, ir::Call::return_second, {line, zero}, ir::Call::Intrinsic);
    }
    return zero;
  }
};

bool multiplies_byte_pairs(const Halide::Target& target) {
  return target.has_feature(Halide::Target::SSE41) || target.has_feature(Halide::Target::AVX2);
}

/// Treats a vector of `type` as `rows` rows of 64-bit groups, and transposes those.
Expr transpose_groups(const Halide::Target& target, Type type, const Expr& value, int rows) {
  const int group = 8 / type.bytes();
  const int columns = get_vector_bytes(target) / 8 / rows;
  return shuffle_lanes(value, rows * columns * group, [&](int k) {
    return (k / group % rows * columns + k / group / rows) * group + k % group;
  });
}

}  // namespace

Expr shuffle_lanes(const Expr& value, int run, const std::function<int(int)>& source_of) {
  std::vector<Expr> args{value};
  for (int k = 0; k < run; ++k) {
    args.emplace_back(source_of(k));
  }
  return ir::Call::make(value.type(), shuffle_marker, args, ir::Call::PureExtern);
}

Expr to_pairing_order(const Halide::Target& target, const Expr& narrow) {
  return transpose_groups(target, narrow.type(), narrow, get_vector_bytes(target) / 16);
}

Expr from_pairing_order(const Halide::Target& target, Type narrow, const Expr& value) {
  return transpose_groups(target, narrow, value, 2);
}

Expr transpose_squares(const Expr& value, int width) {
  // Each round interleaves pairs of rows, in units twice as long as the round before.
  const int side = get_square_side(value.type());
  Expr result = value;
  for (int unit = 1; unit < side; unit *= 2) {
    result = shuffle_lanes(result, side * width, [&](int k) {
      const int row = k / width;
      const int column = k % side;
      const int from_row = row - row % (2 * unit) + row % (2 * unit) / 2 + column / unit % 2 * unit;
      const int from_column = row % 2 * side / 2 + column / (2 * unit) * unit + column % unit;
      return from_row * width + (k % width - column) + from_column;
    });
  }
  return result;
}

Expr add_scaled_pair(const Halide::Target& target, const Expr& a, const Expr& b, int scale) {
  if (!multiplies_byte_pairs(target)) {
    return (Halide::cast<int16_t>(a) + b) * scale;
  }
  return ir::Call::make(Halide::Int(16), pair_marker, {a, b, Expr(static_cast<int8_t>(scale))},
                        ir::Call::PureExtern);
}

Expr make_prefetch_marker(Type type, const Expr& sample) {
  return ir::Call::make(type, prefetch_marker, {sample}, ir::Call::PureExtern);
}

void lower_cpu_vectors(Halide::Pipeline pipeline) {
  pipeline.add_custom_lowering_pass(new LowerCpuVectors);
}

}  // namespace pixlathe::generators
