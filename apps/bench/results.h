// Measurements, their verdicts, and the table that shows them.
#pragma once

#include <ostream>

#include "cases.h"

namespace pixlathe::bench {

/// Times are medians, in seconds.
struct Result {
  BenchmarkCase benchmark_case;
  size_t bytes = 0;
  double first_call = 0;
  double ours = 0;
  double spread = 0;  ///< The range of the middle half of our times, as a share of their median.
  double copy = 0;
  double peer = 0;  ///< 0 where there is none.
};

/// Prints a Markdown table, worst first, and returns how many rows miss their goal.
/// `peer_goal` replaces the cases' own goals if it is not 0.
int report(const std::vector<Result>& results, bool gpu, double peer_goal, std::ostream& out);

}  // namespace pixlathe::bench
