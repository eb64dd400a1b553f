// Where an image lies on its canvas, and which parts of its blurred zoom show around it.
#pragma once

#include <vector>

#include "plan/filter_request.h"

namespace pixlathe::detail {

inline Placement center_on_canvas(Size image, Size canvas) {
  return {canvas, (canvas.width - image.width) / 2, (canvas.height - image.height) / 2};
}

struct BackdropLayout {
  struct Strip {
    Range columns;
    Range rows;
  };

  int zoom;
  Origin origin;  ///< Of the canvas, in the zoom.
  std::vector<Strip> strips;
};

/// The strips are what the image leaves visible; if it `is_composited`, that is the whole canvas.
BackdropLayout plan_backdrop(Size image, Size canvas, Anchor anchor, bool is_composited);

}  // namespace pixlathe::detail
