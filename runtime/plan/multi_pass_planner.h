// Chooses the cheapest arithmetic for each pass that keeps a multi-pass filter within its bound.
#pragma once

#include "plan/filter_plan.h"
#include "plan/filter_request.h"

namespace pixlathe::detail {

/// `filters` are in the order of MultiPassPlan's passes. The last may not wrap.
MultiPassPlan plan_multi_pass(const FilterRequest& request, std::vector<PolyphaseFilter> filters);

}  // namespace pixlathe::detail
