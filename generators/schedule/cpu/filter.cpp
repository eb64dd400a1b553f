#include "schedule/cpu/filter.h"

#include <Halide.h>

#include <cstdint>
#include <utility>

#include "algorithm/alpha.h"
#include "algorithm/arithmetic.h"
#include "algorithm/border.h"
#include "lowering/cpu_vectors.h"
#include "lowering/expressions.h"
#include "lowering/machine.h"
#include "schedule/rows.h"

namespace pixlathe::generators {

using Halide::cast;
using Halide::LoopLevel;
using Halide::MemoryType;
using Halide::RDom;
using Halide::TailStrategy;

namespace {

/// Accumulators for each of the two rows: with the taps and samples, 12 of AVX2's 16 registers.
constexpr int vectors_per_row = 4;

const Var half{"half"};

bool is_narrow(const Expr& tap) { return tap.type() == Halide::Int(16); }

}  // namespace

CpuFilterSchedule::CpuFilterSchedule(const Halide::Target& target, const Rows& input,
                                     const OutputRows& output, Expr channels, Border border,
                                     Expr left, const Expr& top)
    : lanes_(get_vector_bytes(target) / 4),
      input_(input),
      output_(output),
      channels_(std::move(channels)),
      border_(std::move(border)),
      left_(std::move(left)),
      top_(output.get_top() + top) {
  const Expr at = i + left_;
  column_(i) = select_lazily(input.has_column(at), at,
                             border_.map_sample_index(at, input.get_length(), channels_));
  row_(y_) = select_lazily(input.has_row(top_ + y_), top_ + y_, input.map_row(top_ + y_, border_));
  column_.compute_at(output_.func, strip_);
  row_.compute_root();
}

Func CpuFilterSchedule::stage_rows(Type type) {
  const int rows = type == Halide::Int(16) ? 2 : 1;
  const int step = 4 * lanes_;
  const Expr first = i / step * step + left_;
  const Expr top = rows * y_;
  const Expr has_rows = input_.has_row(top_ + top) && input_.has_row(top_ + top + (rows - 1));
  const Expr is_plain =
      first >= 0 && first + step <= input_.get_length() && (has_rows || !border_.is_constant());

  const Var lane("lane");
  Func staged("staged");
  staged(half, i, y_) = Halide::undef(type);
  const auto load_if = [&](const Expr& condition, const auto& value) {
    RDom r(0, rows);
    r.where(condition);
    staged(r, i, y_) = cast(type, value(top + r));
    return staged.update(staged.num_update_definitions() - 1)
        .unroll(r)
        .split(i, i, lane, step, TailStrategy::RoundUp)
        .never_partition_all();
  };
  // Only the vectors that cross an edge gather, through a table that a strip fills once.
  load_if(is_plain, [&](const Expr& y) {
    const Expr sample = input_(i + left_, row_(y));
    return transform_(sample, broadcast_last_channel(sample, transform_channels_));
  }).vectorize(lane);
  load_if(!is_plain, [&](const Expr& y) {
    const auto sample = [&](const Expr& at) {
      return border_.fill(input_.has_row(top_ + y) && input_.has_column(at + left_),
                          input_(column_(at), row_(y)));
    };
    return transform_(sample(i), sample(get_last_channel_index(i, transform_channels_)));
  });
  staged.bound(half, 0, rows).align_bounds(i, step);
  staged.store_at(output_.func, strip_).compute_at(output_.func, y_);
  return staged;
}

Expr CpuFilterSchedule::fetch_next_rows(Type type) const {
  const Expr next = top_ + 2 * pair + parity + height_ + 1;
  return make_prefetch_marker(
      type, input_(i, clamp(next, input_.get_top(), input_.get_top() + input_.get_height() - 1)));
}

void CpuFilterSchedule::accumulate_in_registers(Func sum, const LoopLevel& level) const {
  sum.compute_at(level).store_in(MemoryType::Register);
  sum.bound(parity, 0, 2).bound_extent(i, vectors_per_row * lanes_).bound_extent(pair, 1);
  sum.vectorize(i).unroll(parity);
}

Func CpuFilterSchedule::correlate(const Taps& taps, const Expr& width, const Expr& height,
                                  const LoopLevel& level) {
  const Var kx("kx");
  const Var ky("ky");
  const Type tap_type = taps(0, 0).type();
  const Func staged = stage_rows(tap_type);
  height_ = height;
  Func sum("sum");
  sum(i, parity, pair) = fetch_next_rows(is_narrow(taps(0, 0)) ? Halide::Int(32) : tap_type);

  if (is_narrow(taps(0, 0))) {
    // Row pairs start on even rows, so the odd output row takes its taps one row lower.
    const Expr row = 2 * ky + half - parity;
    Func paired("paired");
    paired(half, parity, kx, ky) =
        select(row >= 0 && row < height, taps(kx, clamp(row, 0, height - 1)), cast(tap_type, 0));
    paired.compute_root().bound(half, 0, 2).bound(parity, 0, 2);

    const RDom r(0, 2, 0, width, 0, height / 2 + 1, "taps");
    sum(i, parity, pair) += cast<int32_t>(staged(r.x, i + r.y * channels_, pair + r.z)) *
                            cast<int32_t>(paired(r.x, parity, r.y, r.z));
    const Var lane;
    sum.update().split(i, i, lane, lanes_).reorder(r.x, lane, parity, i, r.y, r.z);
    sum.update().atomic().vectorize(r.x).vectorize(lane).unroll(parity).unroll(i);
  } else {
    // Both output rows share each input row but the first and the last.
    const RDom shared(1, height - 1, "shared");
    const RDom ends(0, 1, "ends");
    const auto add_rows = [&](const RDom& down, const Values& row) {
      const auto term = [&](const Expr& x, const Expr& y) {
        return staged(0, i + x * channels_, 2 * pair + row(y)) * taps(x, row(y) - parity);
      };
      if (is_constant(width, 1)) {
        sum(i, parity, pair) += term(0, down);
      } else {
        // A sum for each kernel row keeps 63 x 63 float taps accurate enough for 16-bit samples.
        const RDom across(0, width, "across");
        Func row_sum("row_sum");
        row_sum(i, parity, pair, ky) += term(across, ky);
        sum(i, parity, pair) += row_sum(i, parity, pair, down);
        accumulate_in_registers(row_sum, {sum, down.x});
        row_sum.update().reorder(i, parity, across).vectorize(i).unroll(parity);
      }
      sum.update(sum.num_update_definitions() - 1)
          .reorder(i, parity, down)
          .vectorize(i)
          .unroll(parity);
    };
    add_rows(shared, std::identity());
    add_rows(ends, [&](const Expr& y) { return y + parity * height; });
  }
  accumulate_in_registers(sum, level);
  return sum;
}

Func CpuFilterSchedule::keep_rows(const Expr& value) {
  kept_(i, parity, pair) = value;
  const Var lane;
  kept_.compute_at(output_.func, y_).hoist_storage(output_.func, strip_).bound(parity, 0, 2);
  kept_.split(i, i, lane, vectors_per_row * lanes_, TailStrategy::RoundUp);
  kept_.reorder(lane, parity, i).vectorize(lane).unroll(parity);
  return kept_;
}

Func CpuFilterSchedule::correlate_across(const Func& rows, const Taps& taps, const Expr& width) {
  Func sum("sum_across");
  if (is_narrow(taps(0, 0))) {
    const Var kx("kx");
    Func padded("padded");
    padded(kx) = select(kx < width, taps(min(kx, width - 1), 0), cast<int16_t>(0));
    padded.compute_root();

    Func neighbors("neighbors");
    neighbors(half, i, parity, pair) = rows(i + half * channels_, parity, pair);
    neighbors.compute_at(output_.func, y_)
        .hoist_storage(output_.func, strip_)
        .bound(half, 0, 2)
        .unroll(half);
    neighbors.vectorize(i, 2 * lanes_, TailStrategy::RoundUp);

    const RDom r(0, 2, 0, (width + 1) / 2, "taps_across");
    sum(i, parity, pair) += cast<int32_t>(neighbors(r.x, i + 2 * r.y * channels_, parity, pair)) *
                            cast<int32_t>(padded(2 * r.y + r.x));
    const Var lane;
    sum.update().split(i, i, lane, lanes_).reorder(r.x, lane, i, parity, r.y);
    sum.update().atomic().vectorize(r.x).vectorize(lane).unroll(i).unroll(parity);
  } else {
    const RDom r(0, width, "taps_across");
    sum(i, parity, pair) += rows(i + r * channels_, parity, pair) * taps(r, 0);
    sum.update().reorder(i, parity, r).vectorize(i).unroll(parity);
  }
  accumulate_in_registers(sum, get_vector_level());
  return sum;
}

void CpuFilterSchedule::write(const Expr& sample) {
  Func result("result");
  result(i, parity, pair) = sample;
  const Expr row = y_ - output_.get_top();
  output_.func(i, y_) = result(i, row % 2, row / 2);

  // Strips of equal width, long enough for the hardware to prefetch them.
  const int group = vectors_per_row * lanes_;
  const int strip_samples = 16384 / output_.type.bytes();
  const Expr strips = (output_.get_length() + strip_samples - 1) / strip_samples;
  const Expr groups = (output_.get_length() + strips * group - 1) / (strips * group);
  const Var lane;
  const Var second;
  output_.get_buffer().dim(0).set_min(0);
  output_.func.split(i, i, lane, group, TailStrategy::ShiftInwards)
      .split(i, strip_, i, max(groups, 1), TailStrategy::GuardWithIf)
      .split(y_, y_, second, 2, TailStrategy::GuardWithIf)
      .reorder(lane, second, i, y_, strip_)
      .vectorize(lane)
      .unroll(second)
      .never_partition_all();
}

}  // namespace pixlathe::generators
