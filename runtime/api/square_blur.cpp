#include <algorithm>

#include "api/canvas.h"
#include "api/checks.h"
#include "api/target_selection.h"
#include "base/buffer_view.h"
#include "execution/operations.h"
#include "pixlathe/image.h"
#include "pixlathe/operations.h"
#include "pixlathe/target.h"
#include "plan/gaussian.h"

namespace pixlathe {

using namespace detail;

Placement square_blur(const ImageView& input, const ImageView& output,
                      const SquareBlurOptions& options, const Target& target) {
  return run_api_call([&] {
    const Placement placement = check_canvas(input, output);
    const double default_sigma = 0.025 * std::min(output.width(), output.height());
    const Gaussian gaussian = make_gaussian(options.sigma, options.taps, default_sigma);
    run_square_blur(resolve_target(target, {{"input", input}, {"output", output}}),
                    BufferView::from_image(input), gaussian,
                    {.alpha = get_alpha_mode(input), .rounding = options.rounding}, options.anchor,
                    get_overlay(input, options.composite), BufferView::from_image(output));
    return placement;
  });
}

Image square_blur(const ImageView& input, const SquareBlurOptions& options, const Target& target) {
  Image output = allocate_output(place(input.size(), options.aspect).canvas, input, target);
  square_blur(input, output, options, target);
  return output;
}

}  // namespace pixlathe
