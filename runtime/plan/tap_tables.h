// The taps of one pass, laid out as the resample kernels read them.
#pragma once

#include "plan/constant_table.h"
#include "plan/polyphase_filter.h"

namespace pixlathe::detail {

struct TapTables {
  ConstantTable starts;
  ConstantTable weights;
  int tap_count = 0;
};

/// `weights` replaces the filter's own, and is stored as `type`.
TapTables make_cpu_tap_tables(const PolyphaseFilter& filter, SampleType type,
                              std::span<const double> weights);

/// The same sums, with leading zeros so that all outputs of a tap group start at one index, which
/// is a multiple of `alignment`.
TapTables make_gpu_tap_tables(const PolyphaseFilter& filter, SampleType type,
                              std::span<const double> weights, int alignment);

}  // namespace pixlathe::detail
