#include "execution/bands.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "backend/device.h"
#include "base/buffer_view.h"
#include "execution/thread_pool.h"
#include "pixlathe/target.h"

namespace pixlathe::detail {
namespace {

/// Work below this takes less time than waking a thread.
constexpr double min_band_cost = 256 << 10;
/// A band that is staged should stay in the second-level cache.
constexpr ptrdiff_t cached_band_bytes = 384 << 10;
/// CUDA's limit on the second axis of a grid is 65535.
constexpr int max_gpu_rows = 65520;

int choose_band_rows(const ExecutionContext& context, const BandPartition& partition) {
  const auto count_rows_in = [&](ptrdiff_t bytes) {
    return static_cast<int>(std::max<ptrdiff_t>(bytes / partition.row_bytes, 1));
  };
  const int max_rows = count_rows_in(get_max_band_bytes(context));
  if (context.is_gpu()) {
    return std::min(max_rows, max_gpu_rows);
  }
  const double cost =
      partition.row_count * std::max(partition.row_cost, static_cast<double>(partition.row_bytes));
  if (cost < 2 * min_band_cost) {
    return partition.row_count;
  }
  // As many bands as stay in cache with little overlap, rounded up to an equal share for each
  // thread.
  const int cached_rows =
      std::min(std::max(count_rows_in(cached_band_bytes), 6 * partition.overlap_rows), max_rows);
  const ptrdiff_t shared_count =
      round_up((partition.row_count + cached_rows - 1) / cached_rows, get_thread_count());
  const auto band_count =
      static_cast<int>(std::min(static_cast<double>(shared_count), cost / min_band_cost));
  return (partition.row_count + band_count - 1) / band_count;
}

}  // namespace

ptrdiff_t get_max_band_bytes(const ExecutionContext& context) {
  // A quarter of the largest buffer leaves the rest for a filter's overlap.
  const size_t limit = context.is_gpu() ? context.device->get_max_allocation_bytes() / 4 : SIZE_MAX;
  return static_cast<ptrdiff_t>(std::min<size_t>(512 << 20, limit));
}

int get_band_rows(const ExecutionContext& context, const BandPartition& partition) {
  return static_cast<int>(round_up(choose_band_rows(context, partition), partition.row_multiple));
}

void for_each_band(const ExecutionContext& context, const BandPartition& partition,
                   const std::function<void(Range)>& work) {
  const int band_rows = get_band_rows(context, partition);
  const int band_count = (partition.row_count + band_rows - 1) / band_rows;
  const auto run_band = [&](int index) {
    work({index * band_rows, std::min((index + 1) * band_rows, partition.row_count)});
  };
  if (!context.is_gpu() && band_count > 1) {
    parallel_for(band_count, std::cref(run_band));
    return;
  }
  for (int index = 0; index < band_count; ++index) {
    run_band(index);
  }
}

}  // namespace pixlathe::detail
