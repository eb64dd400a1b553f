#include <algorithm>
#include <cstddef>
#include <utility>

#include "api/canvas.h"
#include "api/checks.h"
#include "api/target_selection.h"
#include "base/buffer_view.h"
#include "base/throw_error.h"
#include "execution/operations.h"
#include "pixlathe/image.h"
#include "pixlathe/operations.h"
#include "pixlathe/target.h"

namespace pixlathe {

using namespace detail;

namespace {

/// The samples of `color` in the channel order, kind of alpha and range of `image`.
Color convert_to_samples(Color color, const ImageView& image) {
  require(std::ranges::all_of(color, [](double part) { return part >= 0 && part <= 1; }),
          "color is (", color[0], ", ", color[1], ", ", color[2], ", ", color[3],
          "), but each part must be 0 to 1");
  require(color[3] == 1 || has_alpha(image.format()),
          "color is not opaque, but the image has no alpha");
  for (size_t c = 0; c < 3 && image.is_premultiplied(); ++c) {
    color.at(c) *= color[3];
  }
  if (colour_count(image.format()) == 1) {
    require(color[0] == color[1] && color[1] == color[2],
            "color is not neutral, but the image is gray");
    color[1] = color[3];
  } else if (is_blue_first(image.format())) {
    std::swap(color[0], color[2]);
  }
  for (double& part : color) {
    part *= get_full_scale(image.type());
  }
  return color;
}

}  // namespace

Placement square(const ImageView& input, const ImageView& output, const SquareOptions& options,
                 const Target& target) {
  return run_api_call([&] {
    const Placement placement = check_canvas(input, output);
    const Color color = convert_to_samples(options.color, input);
    run_square(resolve_target(target, {{"input", input}, {"output", output}}),
               BufferView::from_image(input), color, get_overlay(input, options.composite),
               BufferView::from_image(output));
    return placement;
  });
}

Image square(const ImageView& input, const SquareOptions& options, const Target& target) {
  Image output = allocate_output(place(input.size(), options.aspect).canvas, input, target);
  square(input, output, options, target);
  return output;
}

}  // namespace pixlathe
