// One plan, applied to one input and output.
#pragma once

#include "execution/kernel_buffer.h"
#include "execution/plan_cache.h"

namespace pixlathe::detail {

struct FilterJob {
  ExecutionContext context;
  std::shared_ptr<const CachedPlan> cached;
  Origin origin;
  BufferView input;
  BufferView output;

  [[nodiscard]] DeviceTables::View get_table(const ConstantTable& table) const {
    return cached->tables.get_or_upload(context, table);
  }
};

// For each route: check_job() throws if the job would exceed a limit, and run_job() then runs it.

void check_job(const FilterJob& job, const MultiPassPlan& plan);
void run_job(const FilterJob& job, const MultiPassPlan& plan);

}  // namespace pixlathe::detail
