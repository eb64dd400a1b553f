// Chooses the route of a filter. docs/architecture.md has the table of routes.
#pragma once

#include "plan/filter_plan.h"
#include "plan/filter_request.h"

namespace pixlathe::detail {

/// A pure function of `request`. For u8 output the arithmetic does not depend on `is_gpu`, so every
/// target gives the same bytes. Throws if the request exceeds what that arithmetic can hold.
FilterPlan plan_filter(const FilterRequest& request);

/// The multiplications for each sample, roughly and without planning.
double estimate_multiply_count(const Filter& filter);

}  // namespace pixlathe::detail
