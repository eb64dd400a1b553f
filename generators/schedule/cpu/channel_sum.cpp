#include "schedule/cpu/channel_sum.h"

#include <Halide.h>

#include <cstdint>
#include <vector>

#include "kernel_abi.h"
#include "lowering/cpu_vectors.h"
#include "lowering/expressions.h"
#include "schedule/rows.h"

namespace pixlathe::generators {

using Halide::cast;
using Halide::RDom;

void CpuChannelSumSchedule::write(OutputRows output, const Formula& formula) {
  const Type type = input_.get_type();
  const int lanes = target_.natural_vector_size(type);
  const int run = 16 / type.bytes();
  const Var k("k");
  Func runs("runs");
  runs(k, x_, y_) = shuffle_lanes(input_(x_ * (run / 4) * channels_ + k, y_), run,
                                  [&](int lane) { return lane / 4 * channels_ + lane % 4; });
  const Values sample = [&](const Expr& index) { return runs(index % run, index / run, y_); };
  const Expr total = type.bits() == 8 ? sum_bytes(sample) : sum_shorts(sample);
  Func result("result");
  result(x_, y_) = saturating_cast(type, total >> abi::luma_weight_bits);

  // Negated, a weight of 1 fits 16 bits. With a larger one, the scalar loop computes every pixel.
  const Expr fits = max(weights_[0], weights_[1], weights_[2]) <= 1 << abi::luma_weight_bits;
  const Expr vectors = select(fits, max(output.get_length() - 2 * (4 - channels_), 0) / lanes, 0);
  const RDom body(0, lanes, 0, vectors, "body");
  const RDom tail(vectors * lanes, output.get_length() - vectors * lanes, "tail");
  const Expr x = body.y * lanes + body.x;
  output.leave_undefined(y_);
  output.func(x, y_) = result(x, y_);
  output.func(tail, y_) =
      formula([&](const Expr& i) { return input_.load_in_bounds(i, y_); }, tail);

  runs.compute_at(words_, x_).vectorize(k).unroll(x_);
  words_.compute_at(output.func, body.y)
      .vectorize(x_, target_.natural_vector_size<uint16_t>())
      .unroll(x_);
  sum_.compute_at(output.func, body.y).bound_extent(x_, lanes).vectorize(x_);
  output.func.update(0).allow_race_conditions().vectorize(body.x);
  output.func.update(1).unscheduled();
}

Expr CpuChannelSumSchedule::sum_bytes(const Values& sample) {
  // As two 16-bit words: their low bytes are channels 0 and 2, and their high bytes the others.
  words_(x_, y_) = Halide::concat_bits({sample(2 * x_), sample(2 * x_ + 1)});
  subtract_products({weights_[0], weights_[2]}, [](const Expr& word) { return word & 0xFF; });
  subtract_products({weights_[1], 0.0F}, [](const Expr& word) { return word >> 8; });
  return offset_ - sum_(x_, y_);
}

Expr CpuChannelSumSchedule::sum_shorts(const Values& sample) {
  // Each sample is lowered by 2^15 to fit int16.
  words_(x_, y_) = sample(x_);
  subtract_products({weights_[0], weights_[1], weights_[2], 0.0F},
                    [](const Expr& word) { return word ^ 0x8000; });
  const Expr correction = cast<int32_t>(weights_[0] + weights_[1] + weights_[2]) << 15;
  return cast<uint32_t>(offset_ + correction) - cast<uint32_t>(sum_(x_, y_));
}

void CpuChannelSumSchedule::subtract_products(const std::vector<Expr>& factors,
                                              const Values& get_part) {
  const auto count = static_cast<int>(factors.size());
  Func negated("negated");
  negated(x_) = cast<int16_t>(-cast<int32_t>(mux(x_, factors)));
  negated.compute_root().bound(x_, 0, count);
  const RDom r(0, count);
  sum_(x_, y_) += widening_mul(cast<int16_t>(get_part(words_(count * x_ + r, y_))), negated(r));
  sum_.update(sum_.num_update_definitions() - 1).atomic().vectorize(r).vectorize(x_);
}

}  // namespace pixlathe::generators
