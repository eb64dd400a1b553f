#include "plan/fused_planner.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/buffer_view.h"
#include "kernel_abi.h"
#include "kernel_keys.h"
#include "pixlathe/image.h"
#include "pixlathe/operations.h"
#include "plan/constant_table.h"
#include "plan/filter_plan.h"
#include "plan/filter_request.h"
#include "plan/fixed_point.h"
#include "plan/kernel_weights.h"
#include "plan/symmetric_taps.h"
#include "plan/variants.h"

namespace pixlathe::detail {
namespace {

using abi::Arithmetic;

/// The sides up to which GPUs have unrolled kernels, whose arithmetic every target must follow.
constexpr int max_unrolled_direct_side = 7;
constexpr int max_symmetric_side = 33;

/// Whether both symmetric routes exist on every target, so that u8 bytes cannot depend on it.
consteval bool has_symmetric_variants(int channels) {
  const bool has_alpha_variants =
      channels % 2 != 0 ||
      (find_variant(kernels::SymmetricAlphaKey{SampleType::uint8, 0, channels}, false) &&
       find_variant(kernels::SymmetricAlphaKey{SampleType::uint8, max_symmetric_side, channels},
                    true));
  return has_alpha_variants &&
         find_variant(kernels::SymmetricKey{SampleType::uint8, 0, 1}, false) &&
         find_variant(kernels::SymmetricKey{SampleType::uint8, max_symmetric_side, channels}, true);
}

consteval bool has_direct_variants(Arithmetic arithmetic) {
  const kernels::ConvolveKey key{SampleType::uint8, SampleType::uint8, arithmetic, 0, 1};
  return find_variant(key, false) && find_variant(key, true);
}

static_assert(has_symmetric_variants(1) && has_symmetric_variants(2) && has_symmetric_variants(3) &&
              has_symmetric_variants(4));
static_assert(has_direct_variants(Arithmetic::fixed16) && has_direct_variants(Arithmetic::fixed32));

/// `key` for the smallest unrolled GPU variant that holds `side` taps; or unchanged, with size 0.
template <typename Key>
Key choose_unrolled_variant(const FilterRequest& request, const Key& key, int side) {
  Key unrolled = key;
  unrolled.channels = request.channels;
  for (unrolled.size = side; request.is_gpu && unrolled.size <= max_symmetric_side;
       unrolled.size += 2) {
    if (find_variant(unrolled, true)) {
      return unrolled;
    }
  }
  return key;
}

/// A grid of `size` inside a grid of zeros of `padded_size`, with the same center.
std::vector<double> pad_centered(std::span<const double> values, Size size, Size padded_size) {
  std::vector<double> result(static_cast<size_t>(padded_size.width) * padded_size.height);
  for (int y = 0; y < size.height; ++y) {
    const ptrdiff_t row = y + padded_size.height / 2 - size.height / 2;
    std::copy_n(
        values.begin() + ptrdiff_t{y} * size.width, size.width,
        result.begin() + row * padded_size.width + (padded_size.width / 2 - size.width / 2));
  }
  return result;
}

std::vector<double> pad_centered(std::span<const double> taps, int count) {
  return pad_centered(taps, {static_cast<int>(taps.size()), 1}, {count, 1});
}

template <typename Key>
FusedPlan<Key> make_two_pass_plan(const Key& key, const KernelWeights& kernel, SampleType tap_type,
                                  std::span<const double> column, std::span<const double> row,
                                  const OutputConversion& conversion) {
  const int count = key.size > 0 ? key.size : kernel.get_side();
  std::vector<double> taps = pad_centered(column, count);
  std::ranges::copy(pad_centered(row, count), std::back_inserter(taps));
  const auto [width, height] = kernel.get_size();
  return {key, {tap_type, count, taps}, conversion, height / 2, width + height};
}

}  // namespace

FilterPlan::Route plan_direct(const FilterRequest& request, const KernelWeights& kernel) {
  const Size size = kernel.get_size();
  const FilterOptions& options = request.options;
  std::vector<double> taps;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      taps.push_back(kernel.get_weight(x, y));
    }
  }
  Arithmetic arithmetic = Arithmetic::floating;
  OutputConversion conversion =
      OutputConversion::from_float_sum(request.output_type, options.bias, options.rounding);
  if (request.output_type == SampleType::uint8) {
    auto [quantized, sum] = quantize_taps(
        {}, taps, taps.size(),
        kernel.get_side() <= max_unrolled_direct_side ? max_exact_float_sum : max_biased_sum);
    // A kernel's rounded sum shifts the whole image, which must stay well under a tenth of a level.
    const bool is_accurate =
        sum.error == 0 || (sum.error <= max_fixed_point_error && sum.fraction_bits >= 11);
    arithmetic = is_accurate ? Arithmetic::fixed16 : Arithmetic::fixed32;
    if (is_accurate) {
      taps = std::move(quantized);
    } else {
      sum.fraction_bits = abi::split_tap_fraction_bits;
    }
    conversion = OutputConversion::from_integer_sum(sum, options.bias, options.rounding, true);
  }
  const auto key = choose_unrolled_variant(
      request, kernels::ConvolveKey{request.input_type, request.output_type, arithmetic, 0, 1},
      kernel.get_side());
  const Size stored = key.size > 0 ? Size{key.size, key.size} : size;
  return FusedPlan{
      key,
      ConstantTable(arithmetic == Arithmetic::fixed16 ? SampleType::int16 : SampleType::float32,
                    stored.width, pad_centered(taps, size, stored)),
      conversion, size.height / 2, size.width * size.height};
}

std::optional<FilterPlan::Route> plan_symmetric(const FilterRequest& request,
                                                const KernelWeights& kernel) {
  const int side = kernel.get_side();
  if (!kernel.is_separable() || side > max_symmetric_side || request.options.bias != 0) {
    return std::nullopt;
  }
  const std::vector<double> column = pad_centered(kernel.get_column(), side);
  const std::vector<double> row = pad_centered(kernel.get_row(), side);
  if (!is_smoothing(column) || !is_smoothing(row)) {
    return std::nullopt;
  }
  const Rounding rounding = request.options.rounding;
  const bool has_straight_alpha = request.options.alpha == AlphaMode::straight;
  const bool uses_floats = request.is_gpu && !has_straight_alpha;
  const std::optional<SymmetricTaps> taps =
      has_straight_alpha ? make_exact_sum_taps(column, row, rounding)
                         : make_rounded_sum_taps(column, row, rounding, uses_floats);
  if (!taps) {
    return std::nullopt;
  }
  const auto make_plan = [&](const auto& key) -> FilterPlan::Route {
    return make_two_pass_plan(choose_unrolled_variant(request, key, side), kernel,
                              uses_floats ? SampleType::float32 : SampleType::int16, taps->column,
                              taps->row, taps->conversion);
  };
  return has_straight_alpha
             ? make_plan(kernels::SymmetricAlphaKey{SampleType::uint8, 0, request.channels})
             : make_plan(kernels::SymmetricKey{SampleType::uint8, 0, 1});
}

std::optional<FilterPlan::Route> plan_separable(const FilterRequest& request,
                                                const KernelWeights& kernel) {
  const auto key = choose_unrolled_variant(request, kernels::SeparableKey{request.input_type, 0, 1},
                                           kernel.get_side());
  if (!kernel.is_separable() || !suits_separable(request) || !find_variant(key, request.is_gpu)) {
    return std::nullopt;
  }
  return make_two_pass_plan(
      key, kernel, SampleType::float32, kernel.get_column(), kernel.get_row(),
      OutputConversion::from_float_sum(request.output_type, request.options.bias,
                                       request.options.rounding));
}

}  // namespace pixlathe::detail
