#include "schedule/cpu/symmetric_filter.h"

#include <Halide.h>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>
#include <vector>

#include "algorithm/border.h"
#include "algorithm/symmetric_sums.h"
#include "kernel_abi.h"
#include "lowering/cpu_vectors.h"
#include "lowering/expressions.h"
#include "lowering/machine.h"
#include "schedule/rows.h"

namespace pixlathe::generators {

using Halide::RDom;

namespace {

/// With so few taps, running a loop costs as much as its arithmetic.
constexpr std::array unrolled_radii{1, 2};

}  // namespace

CpuSymmetricFilterSchedule::CpuSymmetricFilterSchedule(const Halide::Target& target,
                                                       const Rows& input, const OutputRows& output,
                                                       Expr channels, Border border,
                                                       Expr fills_rows, Expr left, Expr tap_count)
    : target_(target),
      group_(std::min(abi::min_filter_row_samples, 4 * get_vector_bytes(target))),
      input_(input),
      output_(output),
      channels_(std::move(channels)),
      border_(std::move(border)),
      left_(std::move(left)),
      tap_count_(std::move(tap_count)),
      radius_(tap_count_ / 2),
      fills_rows_(std::move(fills_rows)),
      taps_(1, radius_, "taps") {}

Expr CpuSymmetricFilterSchedule::has_radius(int radius) const {
  return tap_count_ == 2 * radius + 1;
}

Func CpuSymmetricFilterSchedule::define_sum(const FoldedPass& pass,
                                            const std::vector<Var>& arguments,
                                            const Values& value) const {
  Func sum("sum");
  sum(arguments) = pass.add(pass.start, value, 0);
  sum(arguments) = pass.add(sum(arguments), value, taps_);
  return sum;
}

void CpuSymmetricFilterSchedule::sum_in_registers(Func sum, const Halide::LoopLevel& level) const {
  sum.compute_at(level).store_in(Halide::MemoryType::Register).bound_extent(i_, group_);
  sum.vectorize(i_).update().reorder(i_, taps_).vectorize(i_);
  for (const int radius : unrolled_radii) {
    sum.update().specialize(!fills_rows_).specialize(has_radius(radius)).unroll(taps_, radius);
  }
}

Func CpuSymmetricFilterSchedule::filter_columns(const FoldedPass& down) {
  const Expr length = input_.get_length();
  Func row = make_index_table({y_}, input_.map_row(y_, border_)).compute_root();
  // Rows go in twos, and Halide does not infer the one that an odd band adds.
  row.bound(y_, output_.get_top() - radius_, output_.get_height() + tap_count_);
  const auto column_at = [&](const Expr& i) {
    return [&, i](const Expr& k) {
      // A mask, because LLVM builds a vector from a scalar condition one lane at a time.
      const Expr mask =
          cast(input_.get_type(), select(fills_rows_, select(input_.has_row(y_ + k), 0, 255), 0));
      return (input_(i, row(y_ + k)) & ~mask) | (cast(input_.get_type(), border_.value) & mask);
    };
  };
  Func kept("kept");
  kept(i_, y_) = Halide::undef(down.start.type());

  // The last group moves back to end with the row.
  const Var group("group");
  const auto get_first_sample = [&](const Expr& group_index) {
    return min(group_index * group_, length - group_);
  };
  Func wide = define_sum(down, {i_, group, y_}, [&](const Expr& k) {
    return to_pairing_order(target_, column_at(get_first_sample(group) + i_)(k));
  });
  const RDom groups(0, group_, 0, select(length < group_, 0, (length + group_ - 1) / group_));
  kept(get_first_sample(groups.y) + groups.x, y_) =
      from_pairing_order(target_, input_.get_type(), wide(groups.x, groups.y, y_));
  // The second of two rows finds its samples in the nearest cache.
  kept.update(0)
      .allow_race_conditions()
      .reorder(groups.x, y_, groups.y)
      .vectorize(groups.x)
      .unroll(y_)
      .never_partition_all();
  sum_in_registers(wide, {kept, y_});
  wide.specialize(!fills_rows_);

  const RDom short_row(0, select(length < group_, length, 0));
  kept(short_row, y_) = define_sum(down, {i_, y_}, column_at(i_))(short_row, y_);

  Func constant =
      define_sum(down, {i_}, [&](const Expr&) { return cast(input_.get_type(), border_.value); });
  constant.compute_root();
  const auto add_margin = [&](const Expr& begin, const Expr& end) {
    const Func source =
        make_index_table({i_}, border_.map_sample_index(i_, length, channels_)).compute_root();
    const RDom margin(begin, end - begin);
    kept(margin, y_) = select(border_.is_constant(), constant(0),
                              kept(unsafe_promise_clamped(source(margin), 0, length - 1), y_));
  };
  add_margin(left_ - radius_ * channels_, 0);
  add_margin(length, left_ + output_.get_length() + radius_ * channels_);
  for (const int stage : {1, 2, 3}) {
    kept.update(stage).unscheduled();
  }
  return kept.compute_at(output_.func, two_rows_)
      .hoist_storage_root()
      .align_bounds(i_, group_)
      .bound_extent(y_, 2);
}

void CpuSymmetricFilterSchedule::write(const FoldedPass& down, const FoldedPass& across,
                                       const std::function<Expr(const Expr&)>& convert_sum) {
  const Func kept = filter_columns(down);
  const Expr next_row = min(y_ + radius_ + 2, input_.get_top() + input_.get_height() - 1);
  const FoldedPass prefetching_pass{
      across.start + make_prefetch_marker(across.start.type(), input_(i_, next_row)), across.add};
  const Func sum = define_sum(prefetching_pass, {i_, y_}, [&](const Expr& k) -> Expr {
    return kept(i_ + left_ + k * channels_, y_);
  });
  output_.func(i_, y_) = convert_sum(sum(i_, y_));
  output_.get_buffer().dim(0).set_min(0);
  output_.func.split(y_, two_rows_, y_, 2, Halide::TailStrategy::GuardWithIf);
  output_.func.vectorize(i_, group_, Halide::TailStrategy::ShiftInwards).never_partition_all();
  for (const int radius : unrolled_radii) {
    output_.func.specialize(!fills_rows_).specialize(has_radius(radius));
  }
  sum_in_registers(sum, {output_.func, i_});
}

}  // namespace pixlathe::generators
