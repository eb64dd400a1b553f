// Runs a FusedPlan: any kernel whose generator derives from Filter.
#pragma once

#include "execution/filter_job.h"
#include "execution/run_kernel.h"
#include "execution/staging.h"
#include "execution/transfer.h"
#include "kernels/convolve.h"
#include "kernels/separable.h"
#include "kernels/symmetric.h"
#include "kernels/symmetric_alpha.h"

namespace pixlathe::detail {

template <typename Key>
BandPartition partition_job(const FilterJob& job, const FusedPlan<Key>& plan) {
  const ptrdiff_t output_row_bytes = job.output.get_row_bytes();
  return {job.output.height, std::max(job.input.get_row_bytes(), output_row_bytes),
          static_cast<double>(output_row_bytes) * (2 + plan.multiply_count / 4.0),
          2 * plan.vertical_radius, 2};
}

template <typename Key>
void check_job(const FilterJob& job, const FusedPlan<Key>& plan) {
  // The first test spares most calls the partition, which counts threads.
  const BufferView& input = job.input;
  if (input.get_row_bytes() * input.height > max_span / 2 &&
      !StagingBuffers(job.context).is_direct(input)) {
    const int window_rows =
        get_band_rows(job.context, partition_job(job, plan)) + 2 * plan.vertical_radius + 2;
    StagingBuffers::check_scratch_size(input, std::min(window_rows, input.height));
  }
}

template <typename Key>
void run_job(const FilterJob& job, const FusedPlan<Key>& plan) {
  const FilterOptions& options = job.cached->request.options;
  const bool merges_alpha = job.cached->plan.merges_alpha;
  const auto left = static_cast<int>(job.origin.x);
  const int min_samples = get_min_filter_samples(job.context);

  for_each_staged_band(
      job.context, partition_job(job, plan), [&](StagingBuffers& staging, Range rows) {
        const int top = rows.begin + static_cast<int>(job.origin.y);
        const Range source_rows{top - plan.vertical_radius,
                                top + rows.size() + plan.vertical_radius};
        const bool fills_rows = options.border == Border::constant &&
                                (source_rows.begin < 0 || source_rows.end > job.input.height);
        const StagingBuffers::Window source =
            staging.stage_window(job.input, source_rows, options.border == Border::wrap);
        const BufferView result = staging.stage_output(job.output.crop_rows(rows), min_samples);
        const auto launch = [&](auto... further_arguments) {
          run_kernel(job.context, plan.key, KernelBuffer::from_rows(source.view, source.top - top),
                     KernelBuffer::from_table(job.get_table(plan.taps)), job.input.channels, left,
                     static_cast<int>(options.border), static_cast<float>(options.border_value),
                     fills_rows, plan.conversion.offset, plan.conversion.shift,
                     plan.conversion.bias, further_arguments...,
                     KernelBuffer::from_rows(result, 0, min_samples));
        };
        if constexpr (std::is_same_v<Key, kernels::ConvolveKey>) {
          launch(options.alpha == AlphaMode::copied && !merges_alpha);
        } else {
          launch();
        }
        if (merges_alpha) {
          copy_last_channel(job.context,
                            source.view.crop_rectangle(left, top - source.top, result.get_size()),
                            result);
        }
      });
}

// Kernels take a Border as its value.
static_assert(static_cast<int>(Border::replicate) == static_cast<int>(abi::BorderMode::replicate) &&
              static_cast<int>(Border::constant) == static_cast<int>(abi::BorderMode::constant) &&
              static_cast<int>(Border::reflect) == static_cast<int>(abi::BorderMode::reflect) &&
              static_cast<int>(Border::reflect101) ==
                  static_cast<int>(abi::BorderMode::reflect101) &&
              static_cast<int>(Border::wrap) == static_cast<int>(abi::BorderMode::wrap));

}  // namespace pixlathe::detail
