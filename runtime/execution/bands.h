// Partitions an image into bands of rows, which CPU threads share, and which fit 32-bit indices.
#pragma once

#include <functional>

#include "base/buffer_view.h"

namespace pixlathe::detail {

struct BandPartition {
  int row_count;
  ptrdiff_t row_bytes;   ///< The most that a row of the output takes in any one image.
  double row_cost = 0;   ///< In the time it takes to move a byte, if that is more than row_bytes.
  int overlap_rows = 0;  ///< Rows that each band processes besides its own.
  int row_multiple = 1;  ///< Bands start at multiples of this.
};

/// The most that the rows of one band take in one image, unless a single row takes more.
ptrdiff_t get_max_band_bytes(const ExecutionContext& context);

/// The rows in each band but the last.
int get_band_rows(const ExecutionContext& context, const BandPartition& partition);

/// Calls `work` with the rows of each band, on several threads where that is faster.
void for_each_band(const ExecutionContext& context, const BandPartition& partition,
                   const std::function<void(Range)>& work);

}  // namespace pixlathe::detail
