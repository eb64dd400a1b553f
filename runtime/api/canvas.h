// What square and square_blur share.
#pragma once

#include "api/checks.h"
#include "execution/operations.h"
#include "plan/backdrop.h"

namespace pixlathe::detail {

/// Checks that `output` is a canvas for `input`, and returns where the input goes on it.
inline Placement check_canvas(const ImageView& input, const ImageView& output) {
  check_sample_type({"input", input});
  check_type({"output", output}, {"input", input});
  check_format({"output", output}, {"input", input});
  require(output.width() >= input.width() && output.height() >= input.height(), "output is ",
          output.size(), ", which does not hold an input of ", input.size());
  check_output(output, {{"input", input}});
  return center_on_canvas(input.size(), output.size());
}

inline Overlay get_overlay(const ImageView& input, bool composites) {
  if (!composites || !has_alpha(input.format())) {
    return Overlay::replace;
  }
  return input.is_premultiplied() ? Overlay::composite_premultiplied : Overlay::composite_straight;
}

}  // namespace pixlathe::detail
