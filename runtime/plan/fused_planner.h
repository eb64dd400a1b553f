// The variants and taps of the routes that run as one kernel.
#pragma once

#include <optional>

#include "plan/filter_plan.h"
#include "plan/filter_request.h"

namespace pixlathe::detail {

/// One 2-D pass. It suits every request without straight alpha.
FilterPlan::Route plan_direct(const FilterRequest& request, const KernelWeights& kernel);

/// Two passes over u8 with 16-bit taps, if the kernel is a smoothing one and those are accurate
/// enough.
std::optional<FilterPlan::Route> plan_symmetric(const FilterRequest& request,
                                                const KernelWeights& kernel);

inline bool suits_separable(const FilterRequest& request) {
  return request.input_type == request.output_type && request.options.alpha != AlphaMode::straight;
}

/// Two passes in floats, if the request suits them and its target has a variant.
std::optional<FilterPlan::Route> plan_separable(const FilterRequest& request,
                                                const KernelWeights& kernel);

}  // namespace pixlathe::detail
