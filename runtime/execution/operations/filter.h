// Filters that are all planned and checked before any of them writes.
#pragma once

#include <vector>

#include "execution/filter_job.h"

namespace pixlathe::detail {

class FilterJobs {
 public:
  explicit FilterJobs(const ExecutionContext& context) : context_(context) {}

  /// Takes what run_filter() takes. Throws if that cannot run.
  void add_job(const BufferView& input, const Filter& filter, const FilterOptions& options,
               Origin origin, const BufferView& output);

  void run_jobs() const;

 private:
  ExecutionContext context_;
  std::vector<FilterJob> jobs_;
};

}  // namespace pixlathe::detail
