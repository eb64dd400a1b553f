// The functions of sizes alone.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "api/checks.h"
#include "base/float_environment.h"
#include "base/throw_error.h"
#include "pixlathe/image.h"
#include "pixlathe/operations.h"
#include "plan/backdrop.h"

namespace pixlathe {

using namespace detail;

Size fit_inside(Size image, Size bounds) {
  const DefaultFloatEnvironment float_environment;
  check_sides("image", image.width, image.height);
  check_sides("bounds", bounds.width, bounds.height);
  const double scale =
      std::min(1.0 * bounds.width / image.width, 1.0 * bounds.height / image.height);
  const auto scale_side = [&](int side) {
    return std::max(1, static_cast<int>(std::lround(side * scale)));
  };
  return {scale_side(image.width), scale_side(image.height)};
}

Placement place(Size image, Size aspect) {
  check_sides("image", image.width, image.height);
  require(aspect.width > 0 && aspect.height > 0, "aspect is ", aspect.width, ':', aspect.height,
          ", but both numbers must be positive");
  const auto extend_side = [](int64_t side, int64_t other_side, int64_t share,
                              int64_t other_share) {
    return std::max(side, (2 * other_side * share + other_share) / (2 * other_share));
  };
  const int64_t width = extend_side(image.width, image.height, aspect.width, aspect.height);
  const int64_t height = extend_side(image.height, image.width, aspect.height, aspect.width);
  check_sides("the canvas", width, height);
  return center_on_canvas(image, {static_cast<int>(width), static_cast<int>(height)});
}

}  // namespace pixlathe
