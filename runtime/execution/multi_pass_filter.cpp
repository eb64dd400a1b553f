// Runs a MultiPassPlan: some rows of the output at a time, through scratch memory.
#include <algorithm>
#include <cstddef>
#include <functional>

#include "base/buffer_view.h"
#include "execution/bands.h"
#include "execution/filter_job.h"
#include "execution/kernel_buffer.h"
#include "execution/run_kernel.h"
#include "execution/staging.h"
#include "execution/thread_pool.h"
#include "execution/transfer.h"
#include "kernel_abi.h"
#include "kernel_keys.h"
#include "kernels/resample_columns.h"  // IWYU pragma: keep
#include "kernels/resample_rows.h"     // IWYU pragma: keep
#include "plan/filter_plan.h"
#include "plan/polyphase_filter.h"

namespace pixlathe::detail {
namespace {

/// Scratch between passes should stay in a CPU's last-level cache; a GPU needs few launches above
/// all.
constexpr ptrdiff_t cached_scratch_bytes = 4 << 20;

double get_row_cost(const ResamplingPass& pass, const BufferView& output) {
  return static_cast<double>(output.get_row_bytes()) * (1 + pass.filter.tap_count / 2.0);
}

class MultiPassExecutor {
 public:
  MultiPassExecutor(const FilterJob& job, const MultiPassPlan& plan)
      : job_(job), plan_(plan), input_(job.input.crop_columns(plan.source_columns)) {}

  void check_scratch_sizes() const {
    // No part has more rows than the last pass's whole source.
    const BufferView widest = get_widest_intermediate();
    if (widest.get_row_bytes() * (plan_.passes.back().filter.source_size + abi::row_group_size) >
        max_span / 2) {
      for_each_part([&](Range rows) {
        StagingBuffers::check_scratch_size(widest,
                                           get_scratch_rows(rows).size() + abi::row_group_size);
      });
    }
  }

  void run() const {
    for_each_part([&](Range rows) { run_part(rows); });
    if (job_.cached->plan.merges_alpha) {
      merge_alpha();
    }
  }

 private:
  /// The layout of the output of the pass `index`, which is not the last.
  [[nodiscard]] BufferView get_intermediate(size_t index, int row_count) const {
    const ResamplingPass& pass = plan_.passes[index];
    return {.width = index == 0 ? input_.width : pass.filter.get_output_count(),
            .height = row_count,
            .channels = input_.channels,
            .type = pass.output_type};
  }

  [[nodiscard]] BufferView get_widest_intermediate() const {
    BufferView widest;
    for (size_t index = 0; index + 1 < plan_.passes.size(); ++index) {
      widest = std::ranges::max(widest, get_intermediate(index, 0), {}, &BufferView::get_row_bytes);
    }
    return widest;
  }

  /// The rows of the intermediates that `output_rows` need.
  [[nodiscard]] Range get_scratch_rows(Range output_rows) const {
    const Range rows = plan_.passes.back().filter.get_source_range(output_rows);
    return {rows.begin - rows.begin % row_multiple_, rows.end};
  }

  /// Divides the output's rows so that each part's intermediates fit the budget.
  template <typename Work>
  void for_each_part(const Work& work) const {
    const PolyphaseFilter& last = plan_.passes.back().filter;
    const int height = job_.output.height;
    const ptrdiff_t row_bytes = get_widest_intermediate().get_row_bytes();
    const ptrdiff_t max_bytes = get_max_band_bytes(job_.context) / 2;
    const ptrdiff_t budget = is_gpu_ ? max_bytes : cached_scratch_bytes;
    const ptrdiff_t efficient_rows =
        std::max<ptrdiff_t>({budget / row_bytes, 12 * last.tap_count,
                             abi::row_group_size * (is_gpu_ ? 1 : get_thread_count())});
    const ptrdiff_t scratch_rows =
        std::max<ptrdiff_t>(std::min(efficient_rows, max_bytes / row_bytes), 2 * last.tap_count);
    const ptrdiff_t part_count =
        (last.get_source_range({0, height}).size() + scratch_rows - 1) / scratch_rows;
    const auto step =
        static_cast<int>(round_up((height + part_count - 1) / part_count, row_multiple_));
    for (int top = 0; top < height; top += step) {
      work(Range{top, std::min(top + step, height)});
    }
  }

  void run_part(Range output_rows) const {
    const Range scratch_rows = get_scratch_rows(output_rows);
    StagingBuffers intermediates(job_.context);
    const auto allocate_output = [&](size_t index) {
      return intermediates.allocate_scratch(get_intermediate(index, scratch_rows.size()),
                                            abi::row_group_size);
    };
    BufferView current = allocate_output(0);
    run_first_pass(input_, current, scratch_rows.begin);
    for (size_t index = 1; index + 1 < plan_.passes.size(); ++index) {
      const BufferView next = allocate_output(index);
      run_horizontal_pass(plan_.passes[index], current, next);
      current = next;
    }
    run_last_pass(current, scratch_rows.begin, job_.output.crop_rows(output_rows),
                  output_rows.begin);
  }

  template <typename Key, typename... Arguments>
  void launch_pass(const Key& key, const ResamplingPass& pass, int first_output, int first_input,
                   const KernelBuffer& input, const KernelBuffer& output,
                   Arguments... further_arguments) const {
    run_kernel(job_.context, key, input, KernelBuffer::from_table(job_.get_table(pass.taps.starts)),
               KernelBuffer::from_table(job_.get_table(pass.taps.weights)), pass.taps.tap_count,
               first_output, first_input, pass.filter.wraps, pass.border_color, pass.border_last,
               pass.conversion.offset, pass.conversion.shift, pass.conversion.bias,
               further_arguments..., output);
  }

  void launch_vertical_pass(const ResamplingPass& pass, const StagingBuffers::Window& source,
                            const BufferView& output, int output_top) const {
    const kernels::ResampleColumnsKey key{source.view.type, output.type, pass.arithmetic,
                                          plan_.alpha_channels, &pass == &plan_.passes.front()};
    launch_pass(key, pass, output_top, source.top,
                KernelBuffer::from_rows(source.view, 0, min_samples_),
                KernelBuffer::from_rows(output, 0, min_samples_));
  }

  void run_first_pass(const BufferView& input, const BufferView& output, int output_top) const {
    const ResamplingPass& pass = plan_.passes.front();
    const PolyphaseFilter& filter = pass.filter;
    // Each output row reads most of the previous one's source again, so on a CPU that has to stay
    // in cache. Anywhere, it has to fit a staging buffer.
    const ptrdiff_t window_bytes = filter.tap_count * input.get_row_bytes();
    if ((!is_gpu_ && window_bytes > cached_scratch_bytes &&
         input.width >= 2 * abi::min_filter_row_samples) ||
        (window_bytes > get_max_band_bytes(job_.context) && input.width > 1)) {
      for (const Range half : {Range{0, input.width / 2}, Range{input.width / 2, input.width}}) {
        run_first_pass(input.crop_columns(half), output.crop_columns(half), output_top);
      }
      return;
    }
    const ptrdiff_t shrink_factor = std::max(filter.source_size / filter.get_output_count(), 1);
    // A band that is staged copies its taps' rows too.
    const int overlap_rows =
        input.has_flat_rows() ? 0 : static_cast<int>(filter.tap_count / shrink_factor / 2);
    const BandPartition partition{
        output.height, std::max(input.get_row_bytes() * shrink_factor, output.get_row_bytes()),
        get_row_cost(pass, output), overlap_rows, row_multiple_};
    for_each_staged_band(job_.context, partition, [&](StagingBuffers& staging, Range rows) {
      const int top = output_top + rows.begin;
      launch_vertical_pass(
          pass,
          staging.stage_window(input, filter.get_source_range({top, top + rows.size()}),
                               filter.wraps, min_samples_),
          output.crop_rows(rows), top);
    });
  }

  void run_horizontal_pass(const ResamplingPass& pass, const BufferView& input,
                           const BufferView& output) const {
    const BandPartition partition{output.height,
                                  std::max(input.get_row_bytes(), output.get_row_bytes()),
                                  get_row_cost(pass, output), 0, abi::row_group_size};
    const auto run_band = [&](Range rows) {
      const Range padded_rows{rows.begin,
                              static_cast<int>(round_up(rows.end, abi::row_group_size))};
      launch_pass(
          kernels::ResampleRowsKey{input.type, output.type, pass.arithmetic, output.channels}, pass,
          0, 0, KernelBuffer::from_rows(input.crop_rows(padded_rows)),
          KernelBuffer::from_rows(
              output.crop_rows(padded_rows), 0,
              static_cast<int>(round_up(output.get_row_samples(), row_alignment))),
          pass.tap_range.begin, pass.tap_range.end);
    };
    for_each_band(job_.context, partition, std::cref(run_band));
  }

  void run_last_pass(const BufferView& input, int input_top, const BufferView& output,
                     int output_top) const {
    const ResamplingPass& pass = plan_.passes.back();
    const BandPartition partition{output.height, output.get_row_bytes(), get_row_cost(pass, output),
                                  0, row_multiple_};
    for_each_staged_band(job_.context, partition, [&](StagingBuffers& staging, Range rows) {
      launch_vertical_pass(pass, {input, input_top},
                           staging.stage_output(output.crop_rows(rows), min_samples_),
                           output_top + rows.begin);
    });
  }

  void merge_alpha() const {
    const BufferView& output = job_.output;
    const BufferView source = job_.input.crop_rectangle(
        static_cast<int>(job_.origin.x), static_cast<int>(job_.origin.y), output.get_size());
    for_each_staged_band(job_.context, {output.height, output.get_row_bytes()},
                         [&](StagingBuffers& staging, Range rows) {
                           const BufferView result = staging.stage_input(output.crop_rows(rows));
                           copy_last_channel(job_.context,
                                             staging.stage_input(source.crop_rows(rows)), result);
                           if (result.base != output.base) {
                             transfer(job_.context, result, output.crop_rows(rows));
                           }
                         });
  }

  const FilterJob& job_;
  const MultiPassPlan& plan_;
  BufferView input_;
  bool is_gpu_ = job_.context.is_gpu();
  int min_samples_ = get_min_filter_samples(job_.context);
  /// What the first row of a vertical pass's output must be a multiple of.
  int row_multiple_ = is_gpu_ ? abi::tap_group_size : 1;
};

}  // namespace

void check_job(const FilterJob& job, const MultiPassPlan& plan) {
  MultiPassExecutor(job, plan).check_scratch_sizes();
}

void run_job(const FilterJob& job, const MultiPassPlan& plan) {
  MultiPassExecutor(job, plan).run();
}

}  // namespace pixlathe::detail
