// Kernels take flat rows, on their own device, within 2 GiB. A band that is not like that goes
// through scratch memory.
#pragma once

#include <optional>
#include <vector>

#include "backend/memory.h"
#include "execution/bands.h"
#include "execution/kernel_buffer.h"

namespace pixlathe::detail {

/// The scratch memory of one band, which lasts as long as this object.
class StagingBuffers {
 public:
  explicit StagingBuffers(const ExecutionContext& context) : context_(context) {}

  /// Throws invalid_argument if `row_count` scratch rows like those of `model` exceed 2 GiB.
  /// Callers check before they write any output.
  static void check_scratch_size(const BufferView& model, int row_count);

  /// Whether a kernel can access `view` as it is, as rows of at least `min_samples`.
  [[nodiscard]] bool is_direct(const BufferView& view, int min_samples = 0) const;

  /// Flat rows shaped like `model`, with capacity for abi::min_filter_row_samples in a row and for
  /// `spare_rows` more rows.
  BufferView allocate_scratch(const BufferView& model, int spare_rows = 0);

  /// `source` if it is direct; otherwise a copy that is.
  BufferView stage_input(const BufferView& source, int min_samples = 0);

  /// `destination` if it is direct and has no X; otherwise a buffer that flush() copies to it.
  BufferView stage_output(const BufferView& destination, int min_samples = 0);

  struct Window {
    BufferView view;
    int top;
  };

  /// Rows of `image` that give a filter all of `rows`, which may reach outside the image, if the
  /// filter applies its border rule at the window's own edges.
  Window stage_window(const BufferView& image, Range rows, bool wraps, int min_samples = 0);

  void flush();

 private:
  ExecutionContext context_;
  std::vector<Memory> memory_;
  std::optional<std::pair<BufferView, BufferView>> staged_output_;
};

/// The shortest row that a filter kernel accepts in `context`.
inline int get_min_filter_samples(const ExecutionContext& context) {
  return context.is_gpu() ? 0 : abi::min_filter_row_samples;
}

/// Calls `work(StagingBuffers&, Range rows)` for each band, and then flushes its output.
template <typename Work>
void for_each_staged_band(const ExecutionContext& context, const BandPartition& partition,
                          const Work& work) {
  const auto run_band = [&](Range rows) {
    StagingBuffers staging(context);
    work(staging, rows);
    staging.flush();
  };
  for_each_band(context, partition, std::cref(run_band));
}

/// For an operation whose images have one size: `run` gets the KernelBuffer of each one's band, the
/// output last. Dense images come as one long row, which has one tail rather than many.
template <size_t count, typename Run>
void for_each_pixel_band(const ExecutionContext& context,
                         const std::array<BufferView, count>& images, const Run& run) {
  ptrdiff_t row_bytes = 0;
  for (const BufferView& image : images) {
    row_bytes = std::max(row_bytes, image.get_row_bytes());
  }
  const BandPartition partition{images[0].height, row_bytes,
                                static_cast<double>(row_bytes * count)};
  for_each_staged_band(context, partition, [&](StagingBuffers& staging, Range rows) {
    std::array<BufferView, count> bands;
    bool is_dense = true;
    for (size_t index = 0; index < count; ++index) {
      const BufferView band = images.at(index).crop_rows(rows);
      bands.at(index) = index + 1 < count ? staging.stage_input(band) : staging.stage_output(band);
      is_dense = is_dense && bands.at(index).is_dense();
    }
    std::apply(
        [&](const auto&... band) {
          run(KernelBuffer::from_rows(is_dense ? band.view_as_one_row() : band)...);
        },
        bands);
  });
}

/// Calls `work` with each range of `output`'s channels that one launch can take: single planes if
/// `uses_planes`, which spares planar images their staging, and otherwise up to four.
template <typename Work>
void for_each_channel_group(const BufferView& output, bool uses_planes, const Work& work) {
  const int step = uses_planes ? 1 : 4;
  for (int first = 0; first < output.count_written_channels(); first += step) {
    work(Range{first, std::min(first + step, output.channels)});
  }
}

}  // namespace pixlathe::detail
