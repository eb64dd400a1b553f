#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "api/checks.h"
#include "api/target_selection.h"
#include "base/buffer_view.h"
#include "base/throw_error.h"
#include "execution/operations.h"
#include "execution/transfer.h"
#include "kernel_abi.h"
#include "pixlathe/image.h"
#include "pixlathe/operations.h"
#include "pixlathe/target.h"

namespace pixlathe {

using namespace detail;

namespace {

/// In the image's channel order: as given for floats, and otherwise in Q15.
std::array<float, 3> quantize_weights(const GrayWeights& requested, const ImageView& input) {
  std::array weights{requested.red, requested.green, requested.blue};
  const double sum = requested.red + requested.green + requested.blue;
  require(std::ranges::min(weights) >= 0 && sum <= 1.01 + 1e-9, "weights are ", requested.red, ", ",
          requested.green, ", ", requested.blue,
          ", but must be non-negative and sum to at most 1.01");
  if (input.type() != Type::f32) {
    constexpr double one = 1 << abi::luma_weight_bits;
    std::ranges::transform(weights, weights.begin(),
                           [](double weight) { return std::round(weight * one); });
    if (requested.red == bt601.red && requested.green == bt601.green &&
        requested.blue == bt601.blue) {
      weights[2] = one - weights[0] - weights[1];  // OpenCV puts the remainder on blue.
    } else if (std::abs(sum - 1) < 1e-6) {
      *std::ranges::max_element(weights) += one - (weights[0] + weights[1] + weights[2]);
    }
  }
  if (is_blue_first(input.format())) {
    std::swap(weights[0], weights[2]);
  }
  return {static_cast<float>(weights[0]), static_cast<float>(weights[1]),
          static_cast<float>(weights[2])};
}

}  // namespace

void gray(const ImageView& input, const ImageView& output, const GrayOptions& options,
          const Target& target) {
  run_api_call([&] {
    check_sample_type({"input", input});
    check_size({"output", output}, input.size(), "input");
    check_type({"output", output}, {"input", input});
    require(output.format() == Format::gray ||
                (output.format() == Format::gray_alpha && has_alpha(input.format())),
            "output is ", to_string(output.format()),
            ", but must be gray, or gray_alpha for an input with alpha");
    require(!has_alpha(output.format()) || output.is_premultiplied() == input.is_premultiplied(),
            "output and input must both have straight alpha, or both premultiplied");
    check_output(output, {{"input", input}});
    const std::array<float, 3> weights = quantize_weights(options.weights, input);
    const ExecutionContext context = resolve_target(target, {{"input", input}, {"output", output}});
    const BufferView from = BufferView::from_image(input);
    const BufferView to = BufferView::from_image(output);
    if (colour_count(input.format()) == 1) {
      parallel_transfer(context, from.crop_channels({0, to.channels}), to);
    } else {
      run_gray(context, from, weights, options.rounding, to);
    }
  });
}

Image gray(const ImageView& input, const GrayOptions& options, const Target& target) {
  const Format format = has_alpha(input.format()) ? Format::gray_alpha : Format::gray;
  Image output = allocate_output(input.size(), format, input.type(), input, target);
  gray(input, output, options, target);
  return output;
}

}  // namespace pixlathe
