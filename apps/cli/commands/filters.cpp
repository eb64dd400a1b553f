// convolve and blur, which share their border options.
#include <pixlathe/pixlathe.h>

#include <cmath>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "base/errors.h"
#include "codecs/codecs.h"
#include "command.h"
#include "io/file_contents.h"
#include "io/paths.h"
#include "pipeline/batch.h"
#include "pipeline/decoded_image.h"
#include "pipeline/settings.h"
#include "text/kernel_grid.h"
#include "text/kernel_text.h"
#include "text/values.h"

namespace pixlathe::cli {
namespace {

void declare_border(Command& command, Border& border, double& value, bool allows_valid) {
  Choices<Border> borders{{"replicate", Border::replicate},
                          {"constant", Border::constant},
                          {"reflect", Border::reflect},
                          {"reflect101", Border::reflect101},
                          {"wrap", Border::wrap}};
  if (allows_valid) {
    borders.emplace_back("valid", Border::valid);
  }
  command.choice("--border", "What lies outside the image", borders, border);
  command.option("--border-value", "X", "The sample for --border constant", "0",
                 [&](const auto& text) { value = parse_number(text, -1e18, 1e18); });
}

const Choices<std::string>& named_kernels() {
  static const Choices<std::string> kernels{
      {"sharpen", "0,-1,0;-1,5,-1;0,-1,0"},
      {"box3", "1/9,1/9,1/9;1/9,1/9,1/9;1/9,1/9,1/9"},
      {"gaussian3", "1/16,1/8,1/16;1/8,1/4,1/8;1/16,1/8,1/16"},
      {"laplacian", "0,1,0;1,-4,1;0,1,0"},
      {"sobel-x", "-1,0,1;-2,0,2;-1,0,1"},
      {"sobel-y", "-1,-2,-1;0,0,0;1,2,1"},
      {"emboss", "-1,-1,0;-1,0,1;0,1,1"}};
  return kernels;
}

struct ConvolveArguments {
  std::string kernel;
  bool normalize = false;
  std::optional<double> bias;
  ConvolveOptions options;
};

Grid read_kernel(const std::string& argument) {
  if (const auto typed = find_choice(argument, named_kernels())) {
    return parse_typed_kernel(*typed);
  }
  std::error_code too_long;
  if (is_standard_stream(argument) || std::filesystem::exists(argument, too_long)) {
    return run_with_error_context(get_input_name(argument), [&] {
      if (std::filesystem::is_regular_file(argument)) {
        check_kernel_file_size(std::filesystem::file_size(argument));
      }
      const FileContents file(argument,
                              [](ByteView start) { check_kernel_file_size(start.size()); });
      const Bytes text(file.get_bytes());
      file.check_unmodified();
      return parse_kernel_file(text);
    });
  }
  try {
    return parse_typed_kernel(argument);
  } catch (const AmbiguityError& error) {
    throw UsageError(std::string("--kernel: ") + error.what());
  } catch (const FileError& error) {
    throw UsageError("--kernel: '" + argument.substr(0, 60) + "' is not a file, one of " +
                     join_names(named_kernels(), ", ") + ", or rows of numbers (" + error.what() +
                     ")");
  }
}

/// The kernel, and whether its weights cancel.
std::pair<Kernel, bool> make_kernel(const Grid& grid, bool normalize) try {
  std::vector<double> weights;
  double sum = 0;
  double magnitude = 0;
  for (const auto& row : grid) {
    for (const double weight : row) {
      weights.push_back(weight);
      sum += weight;
      magnitude += std::abs(weight);
    }
  }
  const bool cancels = std::abs(sum) <= 1e-9 * magnitude;
  if (normalize && cancels) {
    throw UsageError("--normalize: the kernel's weights sum to zero");
  }
  for (double& weight : weights) {
    weight /= normalize ? sum : 1;
  }
  // One row or one column is separable as it stands, and so may be longer.
  if (grid.size() == 1 || grid[0].size() == 1) {
    return {grid.size() == 1 ? Kernel::separable(weights, {1}) : Kernel::separable({1}, weights),
            cancels};
  }
  return {Kernel(static_cast<int>(grid[0].size()), static_cast<int>(grid.size()), weights),
          cancels};
} catch (const Error& error) {
  throw UsageError(std::string("--") + error.what());
}

}  // namespace

void declare_convolve(Command& command) {
  auto& arguments = command.state<ConvolveArguments>();
  ConvolveOptions& options = arguments.options;
  command.add_image_arguments();
  command.required("--kernel", "KERNEL",
                   join_names(named_kernels(), ", ") +
                       "; a file with a row on each line; or rows between semicolons",
                   [&](const auto& text) { arguments.kernel = text; });
  command.flag("--normalize", "Divide the weights by their sum", arguments.normalize);
  command.option("--bias", "X", "Added to every result",
                 "0; mid-range for a named kernel that sums to zero",
                 [&](const auto& text) { arguments.bias = parse_number(text, -1e18, 1e18); });
  declare_border(command, options.border, options.border_value, true);
  command.flag("--float", "Keep negative and large results, in a float TIFF", options.float_output);
  command.applies([&](const Settings& settings) {
    const auto [kernel, cancels] = make_kernel(read_kernel(arguments.kernel), arguments.normalize);
    const bool shows_both_signs =
        cancels && find_choice(arguments.kernel, named_kernels()) && !options.float_output;
    const auto apply = [&, kernel = kernel, shows_both_signs](DecodedImage& image,
                                                              const Codec& output) {
      const Type type = image.pixels.type();
      ConvolveOptions chosen = options;
      chosen.rounding = settings.rounding;
      const bool is_output_float = type == Type::f32 && output.deepest_type == Type::f32;
      const double mid_range = type == Type::f32 ? 0.5 : (get_full_scale(type) + 1) / 2;
      chosen.bias = arguments.bias.value_or(shows_both_signs && !is_output_float ? mid_range : 0);
      image.pixels = convolve(image.pixels, kernel, chosen, settings.target);
    };
    return Operation{
        .apply = apply, .other_inputs = {arguments.kernel}, .needs_tiff = options.float_output};
  });
}

void declare_blur(Command& command) {
  auto& options = command.state<BlurOptions>();
  command.add_image_arguments();
  command.option("--sigma", "S", "The Gaussian's standard deviation in pixels, 0 to 1000",
                 "taps / 4, or 2",
                 [&](const auto& text) { options.sigma = parse_number(text, 0, max_sigma); });
  command.option("--taps", "N", "Cut the Gaussian at this odd width, up to 255", "uncut",
                 [&](const auto& text) { options.taps = parse_taps(text); });
  declare_border(command, options.border, options.border_value, false);
  command.applies([&](const Settings& settings) {
    options.rounding = settings.rounding;
    if (!options.sigma && !options.taps) {
      options.sigma = 2;
    }
    return Operation{[&](DecodedImage& image, const Codec& /*output*/) {
      image.pixels = blur(image.pixels, options, settings.target);
    }};
  });
}

}  // namespace pixlathe::cli
