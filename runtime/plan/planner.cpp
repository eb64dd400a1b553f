#include "plan/planner.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "base/buffer_view.h"
#include "base/throw_error.h"
#include "kernel_keys.h"
#include "pixlathe/image.h"
#include "pixlathe/kernel.h"
#include "plan/filter_plan.h"
#include "plan/filter_request.h"
#include "plan/fused_planner.h"
#include "plan/gaussian.h"
#include "plan/kernel_weights.h"
#include "plan/lanczos.h"
#include "plan/multi_pass_planner.h"
#include "plan/polyphase_filter.h"

namespace pixlathe::detail {
namespace {

/// Beyond this, 32-bit sums cannot keep u8 results within one level.
constexpr double max_u8_kernel_sum = 4096;

/// Two passes cost about this many multiplications besides their own.
constexpr int fused_pass_overhead = 2;
constexpr int multi_pass_overhead = 35;

bool uses_two_passes(const FilterRequest& request, const KernelWeights& kernel, bool can_fuse) {
  const int overhead = can_fuse ? fused_pass_overhead : multi_pass_overhead;
  const auto [width, height] = kernel.get_size();
  return kernel.is_separable() &&
         (width * height > 2 * kernel.get_side() + overhead ||
          request.options.alpha == AlphaMode::straight || kernel.get_side() > Kernel::max_size);
}

FilterPlan::Route plan_separate_passes(const FilterRequest& request, const KernelWeights& kernel) {
  const auto& [input, output, origin] = request.geometry;
  const auto make_filter = [&](int output_count, int source_size, int64_t center,
                               const std::vector<double>& taps) {
    return PolyphaseFilter::make_sliding(output_count, source_size, request.options.border,
                                         static_cast<int>(center - std::ssize(taps) / 2), taps);
  };
  return plan_multi_pass(
      request, make_separable_passes(
                   make_filter(output.width, input.width, origin.x, kernel.get_row()),
                   make_filter(output.height, input.height, origin.y, kernel.get_column()), false));
}

FilterPlan::Route plan_kernel(const FilterRequest& request, const KernelWeights& kernel) {
  const bool is_u8 = request.output_type == SampleType::uint8;
  // For floats, a GPU may lack a variant that a CPU has. That changes no route but the fused one.
  std::optional<FilterPlan::Route> fused =
      is_u8 ? plan_symmetric(request, kernel) : plan_separable(request, kernel);
  if (!uses_two_passes(request, kernel, is_u8 ? fused.has_value() : suits_separable(request))) {
    return plan_direct(request, kernel);
  }
  return fused ? *std::move(fused) : plan_separate_passes(request, kernel);
}

FilterPlan::Route plan_route(const FilterRequest& request, const Correlation& correlation) {
  const double sum = correlation.weights->get_absolute_sum();
  require(request.output_type != SampleType::uint8 || sum <= max_u8_kernel_sum * (1 + 1e-9),
          "kernel's absolute weights sum to ", sum, ", but u8 output allows ", max_u8_kernel_sum,
          "; normalize it, or ask for f32 output");
  require(std::abs(request.options.bias) <= 1e18, "bias is ", request.options.bias,
          ", but must be a number within 1e18");
  return plan_kernel(request, *correlation.weights);
}

FilterPlan::Route plan_route(const FilterRequest& request, const Gaussian& gaussian) {
  const auto& [input, output, origin] = request.geometry;
  if (gaussian.zoom == 1 && !is_wide(gaussian, request.output_type)) {
    const std::vector<double> taps = sample_taps(gaussian, request.output_type);
    return plan_kernel(request, KernelWeights(taps, taps));
  }
  return plan_multi_pass(
      request, make_gaussian_passes(gaussian, request.output_type, input, {origin.x, output.width},
                                    {origin.y, output.height}, request.options.border));
}

FilterPlan::Route plan_route(const FilterRequest& request, const Lanczos& lanczos) {
  return plan_multi_pass(request, make_lanczos_passes(request.geometry.input, lanczos.source,
                                                      request.geometry.output));
}

}  // namespace

FilterPlan plan_filter(const FilterRequest& request) {
  FilterPlan::Route route =
      std::visit([&](const auto& filter) { return plan_route(request, filter); }, request.filter);
  // Only the unrolled convolve kernels know their channels, and so can copy alpha themselves.
  const auto* direct = std::get_if<FusedPlan<kernels::ConvolveKey>>(&route);
  const bool merges_alpha =
      request.options.alpha == AlphaMode::copied && (direct == nullptr || direct->key.size == 0);
  return {std::move(route), merges_alpha};
}

double estimate_multiply_count(const Filter& filter) {
  if (const auto* correlation = std::get_if<Correlation>(&filter)) {
    const auto [width, height] = correlation->weights->get_size();
    return correlation->weights->is_separable() ? width + height : width * height;
  }
  const auto* gaussian = std::get_if<Gaussian>(&filter);
  // An untruncated Gaussian has few taps, or is decimated.
  return gaussian != nullptr
             ? std::clamp<double>(2 * gaussian->tap_limit, 1, 16 * gaussian->sigma + 2)
             : 1;
}

}  // namespace pixlathe::detail
