// convolve, blur and resize, and square_blur.
#include <HalideRuntime.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <vector>

#include "base/buffer_view.h"
#include "base/throw_error.h"
#include "bindings/halide/adapter.h"
#include "execution/operations.h"
#include "pixlathe/error.h"
#include "pixlathe/image.h"
#include "pixlathe/operations.h"
#include "plan/filter_request.h"
#include "plan/gaussian.h"
#include "plan/kernel_weights.h"

namespace pixlathe::detail {
namespace {

using enum InputRegion::Extent;

/// The planner needs the weights on the host, wherever the caller keeps them.
std::vector<double> read_weights(halide_buffer_t* kernel) {
  require(kernel->number_of_elements() > 0, "kernel is empty");
  std::array dimensions{kernel->dim[0], kernel->dim[1]};
  halide_buffer_t on_host = *kernel;
  std::vector<float> downloaded;
  if (kernel->host == nullptr || kernel->device_dirty()) {
    downloaded.resize(kernel->number_of_elements());
    dimensions[1].stride = dimensions[0].extent;
    on_host = {0,
               nullptr,
               reinterpret_cast<uint8_t*>(downloaded.data()),
               0,
               kernel->type,
               2,
               dimensions.data(),
               nullptr};
    if (halide_buffer_copy(nullptr, kernel, nullptr, &on_host) != 0) {
      throw_error(ErrorCode::device_failure, "kernel cannot be copied to the host");
    }
  }
  std::vector<double> weights;
  weights.reserve(kernel->number_of_elements());
  for (ptrdiff_t y = 0; y < dimensions[1].extent; ++y) {
    const float* row = reinterpret_cast<const float*>(on_host.host) + y * dimensions[1].stride;
    weights.insert(weights.end(), row, row + dimensions[0].extent);
  }
  return weights;
}

/// Halide's convention for "not given" is 0. An even count means the next odd one.
Gaussian make_halide_gaussian(float sigma, int32_t taps) {
  return make_gaussian(sigma, taps > 0 ? std::optional(taps | 1) : std::nullopt);
}

FilterOptions make_options(const halide_buffer_t& input, int32_t border, float border_value,
                           float bias, bool truncate) {
  const bool is_float = input.type.code == halide_type_float;
  const float constant =
      is_float ? border_value : std::trunc(std::fmin(std::fmax(border_value, 0.0F), 255.0F));
  return {AlphaMode::independent, static_cast<Border>(border),
          static_cast<Border>(border) == Border::constant ? constant : 0, bias,
          to_rounding(truncate)};
}

/// Filters with each output pixel centered on the input pixel of the same coordinates. No tap is
/// further than `radius` from its center.
void run_aligned_filter(const HalideCall& call, halide_buffer_t* input,
                        const halide_buffer_t& output, const Filter& filter,
                        const FilterOptions& options, int radius) {
  BufferView source = call.get_image(input);
  const BufferView result = call.get_output();
  Origin origin{int64_t{output.dim[0].min} - input->dim[0].min,
                int64_t{output.dim[1].min} - input->dim[1].min};
  // Kernels number rows from the output's, in 32 bits.
  const int64_t row_distance =
      std::max({-origin.y, origin.y + result.height - source.height, int64_t{0}});
  const int64_t column_distance =
      std::max({-origin.x, origin.x + result.width - source.width, int64_t{0}});
  require(std::max(row_distance, column_distance) <= max_side &&
              row_distance * std::max(std::abs(source.strides.row), source.get_row_bytes()) <=
                  max_span / 4,
          "output reaches ", column_distance, " columns and ", row_distance,
          " rows beyond input, which is too far");
  // Some kernels process whole input rows, so a tile leaves out the columns that it does not read.
  if (origin.x >= radius && origin.x + result.width + radius <= source.width) {
    source = source.crop_columns(
        {static_cast<int>(origin.x) - radius, static_cast<int>(origin.x) + result.width + radius});
    origin.x = radius;
  }
  run_filter(call.get_context(), source, filter, options, origin, result);
}

}  // namespace

extern "C" int pixlathe_run_convolve(const ApiAdapter* adapter, int target_index,
                                     halide_buffer_t* input, halide_buffer_t* kernel, float bias,
                                     int32_t border, float border_value, bool truncate,
                                     halide_buffer_t* output) {
  // Reading the weights may need the runtime's context, so it comes before that is acquired.
  std::shared_ptr<const KernelWeights> weights;
  const Size size{kernel->dim[0].extent, kernel->dim[1].extent};
  const int status = output->is_bounds_query() ? 0 : report_errors([&] {
    weights = std::make_shared<const KernelWeights>(size, read_weights(kernel));
    return 0;
  });
  return status != 0
             ? status
             : run_extern_stage(
                   adapter, target_index, {{input, of_input}}, output, [&](const HalideCall& call) {
                     run_aligned_filter(call, input, *output, Correlation{weights},
                                        make_options(*input, border, border_value, bias, truncate),
                                        size.width / 2);
                   });
}

extern "C" int pixlathe_run_blur(const ApiAdapter* adapter, int target_index,
                                 halide_buffer_t* input, float sigma, int32_t taps, int32_t border,
                                 float border_value, bool truncate, halide_buffer_t* output) {
  return run_extern_stage(
      adapter, target_index, {{input, of_input}}, output, [&](const HalideCall& call) {
        const Gaussian gaussian = make_halide_gaussian(sigma, taps);
        run_aligned_filter(call, input, *output, gaussian,
                           make_options(*input, border, border_value, 0, truncate),
                           bound_radius(gaussian));
      });
}

extern "C" int pixlathe_run_resize(const ApiAdapter* adapter, int target_index,
                                   halide_buffer_t* input, halide_buffer_t* output) {
  return run_extern_stage(adapter, target_index, {{input, of_input}}, output,
                          [&](const HalideCall& call) {
                            const BufferView source = call.get_image(input);
                            run_filter(call.get_context(), source,
                                       Lanczos{{0, 0, 1.0 * source.width, 1.0 * source.height}}, {},
                                       {}, call.get_output());
                          });
}

extern "C" int pixlathe_run_square_blur(const ApiAdapter* adapter, int target_index,
                                        halide_buffer_t* input, float sigma, int32_t taps,
                                        bool anchor_at_start, bool truncate,
                                        halide_buffer_t* output) {
  return run_extern_stage(
      adapter, target_index, {{input, of_input}}, output, [&](const HalideCall& call) {
        run_square_blur(call.get_context(), call.get_image(input),
                        make_halide_gaussian(sigma, taps), {.rounding = to_rounding(truncate)},
                        anchor_at_start ? Anchor::start : Anchor::center, Overlay::replace,
                        call.get_output());
      });
}

}  // namespace pixlathe::detail
