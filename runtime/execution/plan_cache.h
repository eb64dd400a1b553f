// Recently used plans, so that a repeated call neither computes nor uploads its taps again.
// Threads share the cache. It is bounded in bytes, and safe during exit and after fork.
#pragma once

#include <memory>

#include "execution/device_tables.h"
#include "plan/filter_plan.h"
#include "plan/filter_request.h"

namespace pixlathe::detail {

struct CachedPlan {
  explicit CachedPlan(const FilterRequest& request);

  FilterRequest request;
  FilterPlan plan;
  size_t byte_count;
  mutable DeviceTables tables;
};

/// plan_filter(request), from the cache if possible. A plan that does not depend on the geometry
/// serves requests of every geometry.
std::shared_ptr<const CachedPlan> get_plan(const FilterRequest& request);

void clear_plan_cache();

}  // namespace pixlathe::detail
