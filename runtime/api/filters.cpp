// convolve, blur and resize.
#include "api/checks.h"
#include "api/target_selection.h"
#include "base/buffer_view.h"
#include "base/throw_error.h"
#include "execution/operations.h"
#include "pixlathe/image.h"
#include "pixlathe/kernel.h"
#include "pixlathe/operations.h"
#include "pixlathe/target.h"
#include "plan/filter_request.h"
#include "plan/gaussian.h"
#include "plan/planner.h"

namespace pixlathe {

using namespace detail;

namespace {

void apply_filter(const ImageView& input, const Filter& filter, const FilterOptions& options,
                  Origin origin, const ImageView& output, const Target& target) {
  check_output(output, {{"input", input}});
  run_filter(resolve_target(target, {{"input", input}, {"output", output}},
                            estimate_multiply_count(filter)),
             BufferView::from_image(input), filter, options, origin,
             BufferView::from_image(output));
}

Size get_convolved_size(const ImageView& input, const Kernel& kernel, Border border) {
  if (border != Border::valid) {
    return input.size();
  }
  const Size size{input.width() - kernel.width() + 1, input.height() - kernel.height() + 1};
  require(size.width > 0 && size.height > 0, "kernel is ", Size{kernel.width(), kernel.height()},
          ", so the valid border leaves nothing of an input of ", input.size());
  return size;
}

void check_source(const SourceRectangle& source, Size size) {
  const auto is_inside = [](double origin, double extent, int side) {
    return origin >= 0 && extent > 0 && origin + extent <= side * (1 + 1e-12);
  };
  require(is_inside(source.x, source.width, size.width) &&
              is_inside(source.y, source.height, size.height),
          "source is ", source.width, 'x', source.height, " at (", source.x, ", ", source.y,
          "), but must have a positive size and lie inside the input of ", size);
}

}  // namespace

void convolve(const ImageView& input, const Kernel& kernel, const ImageView& output,
              const ConvolveOptions& options, const Target& target) {
  run_api_call([&] {
    check_sample_type({"input", input});
    check_border(options.border, options.border_value, input.type());
    check_size({"output", output}, get_convolved_size(input, kernel, options.border), "the result");
    check_format({"output", output}, {"input", input});
    if (output.type() != Type::f32) {
      check_type({"output", output}, {"input", input});
    }
    const bool is_valid = options.border == Border::valid;
    apply_filter(input, Correlation{kernel.get_weights()},
                 {has_alpha(input.format()) ? AlphaMode::copied : AlphaMode::independent,
                  is_valid ? Border::replicate : options.border, options.border_value, options.bias,
                  options.rounding},
                 is_valid ? Origin{kernel.width() / 2, kernel.height() / 2} : Origin{}, output,
                 target);
  });
}

Image convolve(const ImageView& input, const Kernel& kernel, const ConvolveOptions& options,
               const Target& target) {
  Image output = allocate_output(get_convolved_size(input, kernel, options.border), input.format(),
                                 options.float_output ? Type::f32 : input.type(), input, target);
  convolve(input, kernel, output, options, target);
  return output;
}

void blur(const ImageView& input, const ImageView& output, const BlurOptions& options,
          const Target& target) {
  run_api_call([&] {
    check_sample_type({"input", input});
    check_same_size_type_format({"output", output}, {"input", input});
    require(options.border != Border::valid, "border is valid, which only convolve takes");
    check_border(options.border, options.border_value, input.type());
    apply_filter(input, make_gaussian(options.sigma, options.taps),
                 {get_alpha_mode(input), options.border, options.border_value, 0, options.rounding},
                 {}, output, target);
  });
}

Image blur(const ImageView& input, const BlurOptions& options, const Target& target) {
  Image output = allocate_output(input.size(), input, target);
  blur(input, output, options, target);
  return output;
}

void resize(const ImageView& input, const ImageView& output, const ResizeOptions& options,
            const Target& target) {
  run_api_call([&] {
    check_sample_type({"input", input});
    check_type({"output", output}, {"input", input});
    check_format({"output", output}, {"input", input});
    const SourceRectangle source =
        options.source.value_or(SourceRectangle{0, 0, 1.0 * input.width(), 1.0 * input.height()});
    check_source(source, input.size());
    apply_filter(input, Lanczos{source}, {get_alpha_mode(input)}, {}, output, target);
  });
}

Image resize(const ImageView& input, Size size, const ResizeOptions& options,
             const Target& target) {
  check_sides("size", size.width, size.height);
  Image output = allocate_output(size, input, target);
  resize(input, output, options, target);
  return output;
}

void resize(const ImageView& input, const ImageView& output, const Target& target) {
  resize(input, output, ResizeOptions(), target);
}

Image resize(const ImageView& input, Size size, const Target& target) {
  return resize(input, size, ResizeOptions(), target);
}

}  // namespace pixlathe
