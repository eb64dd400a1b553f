#include "plan/multi_pass_planner.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/buffer_view.h"
#include "kernel_abi.h"
#include "plan/filter_plan.h"
#include "plan/filter_request.h"
#include "plan/fixed_point.h"
#include "plan/polyphase_filter.h"
#include "plan/tap_tables.h"

namespace pixlathe::detail {
namespace {

using abi::Arithmetic;

/// Float sums of more taps than this drift by a large part of a 16-bit level.
constexpr int max_floating_taps = 256;

/// Follows the bounds of the values from pass to pass.
class PassPlanner {
 public:
  explicit PassPlanner(const FilterRequest& request) : request_(request) {
    const double full_scale = request.input_type == SampleType::float32
                                  ? 1
                                  : (1 << 8 * get_type_bytes(request.input_type)) - 1;
    const double constant = request.options.border_value;
    const bool is_straight = request.options.alpha == AlphaMode::straight;
    bounds_.high = is_straight ? full_scale * full_scale : full_scale;
    border_color_ = constant * (is_straight ? constant : 1);
    border_last_ = constant * (is_straight ? full_scale : 1);
  }

  /// Plans the next pass, and returns whether the error is still within its bound. `next` is the
  /// arithmetic of the pass after it, if there is one.
  bool add_pass(ResamplingPass& pass, Arithmetic arithmetic, std::optional<Arithmetic> next,
                bool is_horizontal) {
    const std::vector<double>& weights = pass.filter.weights;
    const auto width = static_cast<size_t>(pass.filter.get_row_width());
    const auto set_taps = [&](SampleType type, std::span<const double> taps) {
      pass.taps = request_.is_gpu ? make_gpu_tap_tables(pass.filter, type, taps,
                                                        is_horizontal ? abi::tap_group_size : 1)
                                  : make_cpu_tap_tables(pass.filter, type, taps);
    };
    pass.arithmetic = arithmetic;
    pass.output_type = SampleType::float32;
    set_border_constant(pass);

    ValueBounds sum = propagate_bounds(bounds_, weights, width);
    if (arithmetic == Arithmetic::fixed16) {
      const QuantizedTaps quantized =
          quantize_taps(bounds_, weights, width, next ? max_unbiased_sum : max_biased_sum);
      sum = quantized.sum;
      if (sum.error <= max_fixed_point_error) {
        set_taps(SampleType::int16, quantized.taps);
      }
    } else {
      // `fixed32` sums fill 30 bits, with headroom in the last pass for the output's own range.
      const double magnitude = std::max(sum.get_magnitude(), next ? 0x1p-20 : 512.0);
      sum.fraction_bits =
          arithmetic == Arithmetic::fixed32 ? std::ilogb(0x1.FEp29 * 1.0001 / magnitude) : 0;
      set_taps(SampleType::float32,
               scale_weights(weights, sum.fraction_bits - bounds_.fraction_bits));
    }

    const bool stores_int16 =
        next && (next == Arithmetic::fixed16 || arithmetic == Arithmetic::fixed16);
    bounds_ = stores_int16 ? round_bounds_to_int16(sum) : sum;
    if (!(bounds_.error <= max_fixed_point_error)) {
      return false;
    }
    if (!next) {
      pass.output_type = request_.output_type;
      pass.conversion = make_last_conversion(arithmetic);
    } else if (stores_int16) {
      pass.output_type = SampleType::int16;
      pass.conversion = OutputConversion::make_rounding_shift(
          std::min(sum.fraction_bits - bounds_.fraction_bits, 30));
    }
    return true;
  }

 private:
  /// The border's constant has been through every earlier pass, like any sample.
  void set_border_constant(ResamplingPass& pass) {
    const auto to_stored_units = [&](double value) {
      const double units = std::ldexp(value, bounds_.fraction_bits);
      return static_cast<float>(pass.arithmetic == Arithmetic::fixed16 ? std::round(units) : units);
    };
    pass.border_color = to_stored_units(border_color_);
    pass.border_last = to_stored_units(border_last_);
    const auto& weights = pass.filter.weights;
    const double gain =
        std::accumulate(weights.begin(), weights.begin() + pass.filter.get_row_width(), 0.0);
    border_color_ *= gain;
    border_last_ *= gain;
  }

  [[nodiscard]] OutputConversion make_last_conversion(Arithmetic arithmetic) const {
    const FilterOptions& options = request_.options;
    if (arithmetic == Arithmetic::floating) {
      return OutputConversion::from_float_sum(request_.output_type, options.bias, options.rounding);
    }
    if (options.alpha == AlphaMode::straight) {
      return OutputConversion::from_premultiplied_sum(bounds_.fraction_bits, options.rounding);
    }
    return OutputConversion::from_integer_sum(bounds_, options.bias, options.rounding,
                                              arithmetic == Arithmetic::fixed16);
  }

  const FilterRequest& request_;
  ValueBounds bounds_;
  double border_color_;
  double border_last_;
};

/// Plans the passes in `fixed32_passes` as `fixed32` and the others in `arithmetic`. Returns
/// whether that is accurate enough.
bool try_arithmetic(const FilterRequest& request, std::span<ResamplingPass> passes,
                    Range fixed32_passes, Arithmetic arithmetic) {
  const auto get_arithmetic = [&](int index) {
    return index >= fixed32_passes.begin && index < fixed32_passes.end ? Arithmetic::fixed32
                                                                       : arithmetic;
  };
  PassPlanner planner(request);
  const int last = static_cast<int>(passes.size()) - 1;
  for (int index = 0; index <= last; ++index) {
    const auto next = index < last ? std::optional(get_arithmetic(index + 1)) : std::nullopt;
    if (!planner.add_pass(passes[index], get_arithmetic(index), next,
                          index != 0 && index != last)) {
      return false;
    }
  }
  return true;
}

}  // namespace

MultiPassPlan plan_multi_pass(const FilterRequest& request, std::vector<PolyphaseFilter> filters) {
  const bool is_straight = request.options.alpha == AlphaMode::straight;
  const Range source_columns = filters.at(1).crop_source(row_alignment);
  std::vector<ResamplingPass> passes;
  for (PolyphaseFilter& filter : filters) {
    const Range tap_range = filter.get_tap_range({0, filter.get_output_count()});
    passes.push_back({std::move(filter), tap_range});
  }
  // Only the first two passes can be long. u8 input leaves the first one's taps six more bits than
  // the second one's, so the second is the one to make `fixed32` alone.
  if (request.output_type != SampleType::uint8) {
    const bool is_long =
        std::max(passes[0].filter.tap_count, passes[1].filter.tap_count) > max_floating_taps;
    const bool would_drift = is_long && request.output_type == SampleType::uint16 && !is_straight;
    try_arithmetic(request, passes, {0, would_drift ? 2 : 0}, Arithmetic::floating);
  } else if (is_straight || (!try_arithmetic(request, passes, {}, Arithmetic::fixed16) &&
                             !try_arithmetic(request, passes, {1, 2}, Arithmetic::fixed16))) {
    try_arithmetic(request, passes, {}, Arithmetic::fixed32);
  }
  for (ResamplingPass& pass : passes) {
    pass.filter.weights = std::vector<double>();
  }
  return {std::move(passes), source_columns, is_straight ? request.channels : 1};
}

}  // namespace pixlathe::detail
